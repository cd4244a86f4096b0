//! The nuclear reactor of TargetGym.
