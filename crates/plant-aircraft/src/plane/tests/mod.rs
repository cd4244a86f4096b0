mod cruise;
mod published;
mod task;
