Feature: Determinism

  @RW-08
  Scenario: two projects with the same requirements
    Given the sentence is not in the lock
    When the system reacts
    Then a second project gets the same lock, features and report
