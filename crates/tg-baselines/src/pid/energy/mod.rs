//! The loops of the energy plants.
