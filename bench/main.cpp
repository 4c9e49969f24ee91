#include "bench/command_line.h"

int main(int argc, char** argv) { return g1::run_command_line(argc, argv); }
