Feature: Limits of the setpoint

  @TH-17
  Scenario Outline: <presses> presses of <key> from <start> °C
    Given the setpoint is <start> °C
    When the user presses <key> <presses> times
    Then the setpoint is <end> °C

    Examples:
      | start | key  | presses | end |
      | 29    | Up   | 2       | 30  |
      | 29    | Up   | 3       | 30  |
      | 8     | Down | 2       | 7   |
      | 8     | Down | 3       | 7   |
