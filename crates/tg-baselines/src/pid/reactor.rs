//! The loop of the nuclear reactor.
