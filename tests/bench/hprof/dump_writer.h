#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace g1 {

/// The pieces of an HPROF file. Tests join them with +.
struct DumpWriter {
  enum ValueType : std::uint8_t {
    reference = 2,
    boolean = 4,
    utf16 = 5,
    f32 = 6,
    f64 = 7,
    i8 = 8,
    i16 = 9,
    i32 = 10,
    i64 = 11
  };

  struct Static {
    std::uint8_t type;
    std::string value;
  };

  struct Class {
    std::uint64_t id;
    std::uint64_t super = 0;
    std::uint64_t loader = 0;
    std::vector<Static> constants{};
    std::vector<Static> statics{};
    std::vector<std::uint8_t> fields{};
  };

  std::size_t id_bytes = 8;

  static std::string number(std::uint64_t value, std::size_t bytes) {
    std::string text;
    while (bytes-- > 0) text += static_cast<char>(value >> (8 * bytes));
    return text;
  }
  static std::string u1(std::uint64_t value) { return number(value, 1); }
  static std::string u2(std::uint64_t value) { return number(value, 2); }
  static std::string u4(std::uint64_t value) { return number(value, 4); }
  std::string id(std::uint64_t value) const { return number(value, id_bytes); }

  std::string header(const std::string& version = "1.0.2") const {
    return "JAVA PROFILE " + version + '\0' + u4(id_bytes) + number(1234, 8);
  }
  static std::string record(std::uint8_t tag, const std::string& body) {
    return u1(tag) + u4(0) + u4(body.size()) + body;
  }
  static std::string segment(const std::string& entries) { return record(0x1C, entries); }
  static std::string end() { return record(0x2C, ""); }
  std::string file(const std::string& entries) const { return header() + segment(entries) + end(); }

  std::string root(std::uint64_t object) const { return u1(0xFF) + id(object); }

  std::string class_dump(const Class& type) const {
    std::string text = u1(0x20) + id(type.id) + u4(1) + id(type.super) + id(type.loader);
    text += std::string(4 * id_bytes, '\0') + u4(0) + u2(type.constants.size());
    for (const Static& constant : type.constants) text += u2(1) + u1(constant.type) + constant.value;
    text += u2(type.statics.size());
    for (const Static& field : type.statics) text += id(1) + u1(field.type) + field.value;
    text += u2(type.fields.size());
    for (const std::uint8_t field : type.fields) text += id(1) + u1(field);
    return text;
  }

  std::string instance(std::uint64_t object, std::uint64_t type, const std::string& values = "") const {
    return u1(0x21) + id(object) + u4(1) + id(type) + u4(values.size()) + values;
  }

  std::string array_start(std::uint64_t object, std::size_t length) const {
    return u1(0x22) + id(object) + u4(1) + u4(length) + id(1);
  }
  std::string array(std::uint64_t object, const std::vector<std::uint64_t>& elements = {}) const {
    std::string text = array_start(object, elements.size());
    for (const std::uint64_t element : elements) text += id(element);
    return text;
  }

  std::string primitives(std::uint64_t object, std::uint8_t type, std::size_t length, const std::string& data) const {
    return u1(0x23) + id(object) + u4(1) + u4(length) + u1(type) + data;
  }
};

}  // namespace g1
