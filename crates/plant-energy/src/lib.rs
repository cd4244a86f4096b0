//! The energy plants of TargetGym: a boiler, a building, a wind turbine and a battery.
