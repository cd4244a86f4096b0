use plant_aircraft as plants;

entries! {
    plane3d_heading: plants::plane3d::heading, aircraft::plane3d::heading::Loops;
    plane3d_circle: plants::plane3d::circle, aircraft::plane3d::circle::Loops;
    plane3d_racetrack: plants::plane3d::racetrack, aircraft::plane3d::racetrack::Loops;
    plane3d_figure8: plants::plane3d::figure8, aircraft::plane3d::figure8::Loops;
}
