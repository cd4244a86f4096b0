use plant_process as plants;

entries! {
    first_order: plants::first_order::task, process::first_order::Loops;
    cstr: plants::cstr::task, process::cstr::Loops;
    four_tank: plants::four_tank::task, process::four_tank::Loops;
    ph_neutralization: plants::ph_neutralization::task, process::ph_neutralization::Loops;
    distillation: plants::distillation::task, process::distillation::Loops;
    glass_furnace: plants::glass_furnace::task, process::glass_furnace::Loops;
    cement_kiln: plants::cement_kiln::task, process::cement_kiln::Loops;
}
