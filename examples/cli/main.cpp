#include "command.hpp"

int main(int argc, char** argv) {
    return catmotif::cli::run_program("catmotif", catmotif::cli::registered_commands(), argc, argv);
}
