use plant_process as plants;

entries! {
    first_order: plants::first_order::task, process::first_order::Loops;
    cstr: plants::cstr::task, process::cstr::Loops;
}
