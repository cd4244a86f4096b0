entries! {
    reactor: plant_reactor::task, reactor::Loops;
}
