use plant_aircraft as plants;

entries! {
    plane: plants::plane::hold, aircraft::plane::Loops;
    plane_sine: plants::plane::sine, aircraft::plane::Loops;
    plane_energy: plants::plane::energy, aircraft::plane::Loops;
    plane3d_heading: plants::plane3d::heading, aircraft::plane3d::heading::Loops;
    plane3d_circle: plants::plane3d::circle, aircraft::plane3d::circle::Loops;
    plane3d_racetrack: plants::plane3d::racetrack, aircraft::plane3d::racetrack::Loops;
    plane3d_figure8: plants::plane3d::figure8, aircraft::plane3d::figure8::Loops;
    patrol: plants::patrol::full_view, aircraft::patrol::full_view::Loops;
    patrol_bearing_only: plants::patrol::bearing_only, aircraft::patrol::bearing_only::Loops;
}
