//! The loops of the aircraft.
