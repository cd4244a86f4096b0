use plant_process as plants;

entries! {
    first_order: plants::first_order::task, process::first_order::Loops;
    cstr: plants::cstr::task, process::cstr::Loops;
    glass_furnace: plants::glass_furnace::task, process::glass_furnace::Loops;
    cement_kiln: plants::cement_kiln::task, process::cement_kiln::Loops;
}
