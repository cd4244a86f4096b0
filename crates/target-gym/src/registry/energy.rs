use plant_energy as plants;

entries! {
    boiler_drum: plants::boiler_drum::task, energy::boiler_drum::Loops;
    hvac: plants::hvac::task, energy::hvac::Loops;
    wind_turbine: plants::wind_turbine::task, energy::wind_turbine::Loops;
    battery: plants::battery::task, energy::battery::Loops;
}
