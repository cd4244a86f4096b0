//! The aircraft of TargetGym: an airliner in 2D and 3D, and formation patrol.
