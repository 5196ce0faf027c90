mod against_brute_force;

use super::specification::Symbol;
use crate::expression::Value;
