#include "bench/console.h"

#include <iostream>

#include "g1/telemetry/output_file.h"

namespace g1 {

void tell(std::string_view message) { std::cerr << "g1lab: " << message << '\n'; }

void show(std::string_view text) {
  OutputFile out = OutputFile::standard_output();
  out.write(text);
  out.close();
}

}  // namespace g1
