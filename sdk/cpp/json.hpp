// Just enough JSON for a bot, so that one builds with nothing but a compiler.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace leitai {

// Reading what is not there gives null, 0, "" or no items, and never throws.
class Json {
 public:
  using Members = std::vector<std::pair<std::string, Json>>;

  Json() = default;
  Json(bool value) : kind_(Kind::Bool), number_(value) {}
  Json(int value) : Json(static_cast<double>(value)) {}
  Json(long long value) : Json(static_cast<double>(value)) {}
  Json(double value) : kind_(Kind::Number), number_(value) {}
  Json(const char* text) : Json(std::string(text)) {}
  Json(std::string text) : kind_(Kind::String), text_(std::move(text)) {}

  static Json array(std::vector<Json> items = {}) {
    Json made;
    made.kind_ = Kind::Array;
    made.items_ = std::move(items);
    return made;
  }

  static Json object(const Members& members = {}) {
    Json made;
    made.kind_ = Kind::Object;
    for (const auto& [key, value] : members) made.add(key, value);
    return made;
  }

  static Json parse(const std::string& text) {
    const char* at = text.c_str();
    return read(at);
  }

  bool is_null() const { return kind_ == Kind::Null; }
  double number() const { return number_; }
  long long integer() const { return static_cast<long long>(number_); }
  const std::string& text() const { return text_; }

  // An array's items, or an object's values.
  std::size_t size() const { return items_.size(); }
  std::vector<Json>::const_iterator begin() const { return items_.begin(); }
  std::vector<Json>::const_iterator end() const { return items_.end(); }
  const Json& operator[](std::size_t index) const { return index < size() ? items_[index] : null(); }

  const Json& operator[](const std::string& key) const {
    std::size_t index = 0;
    while (index < keys_.size() && keys_[index] != key) ++index;
    return index < keys_.size() ? items_[index] : null();
  }

  // To an array.
  void add(Json item) { items_.push_back(std::move(item)); }

  // To an object.
  void add(std::string key, Json value) {
    keys_.push_back(std::move(key));
    add(std::move(value));
  }

  std::string dump() const {
    if (kind_ == Kind::Null) return "null";
    if (kind_ == Kind::Bool) return number_ != 0 ? "true" : "false";
    if (kind_ == Kind::Number) return format("%.17g", number_);
    if (kind_ == Kind::String) return quote(text_);
    std::string inside;
    for (std::size_t index = 0; index < size(); ++index) {
      if (index > 0) inside += ',';
      if (kind_ == Kind::Object) inside += quote(keys_.at(index)) + ':';
      inside += items_[index].dump();
    }
    return kind_ == Kind::Object ? '{' + inside + '}' : '[' + inside + ']';
  }

 private:
  enum class Kind { Null, Bool, Number, String, Array, Object };

  Kind kind_ = Kind::Null;
  double number_ = 0;
  std::string text_;
  std::vector<std::string> keys_;
  std::vector<Json> items_;

  static const Json& null() {
    static const Json nothing;
    return nothing;
  }

  template <typename Number>
  static std::string format(const char* pattern, Number number) {
    char text[32];
    std::snprintf(text, sizeof text, pattern, number);
    return text;
  }

  static std::string quote(const std::string& text) {
    std::string quoted = "\"";
    for (const unsigned char byte : text) {
      const bool is_special = byte < ' ' || byte == '"' || byte == '\\';
      quoted += is_special ? format("\\u%04x", byte) : std::string(1, static_cast<char>(byte));
    }
    return quoted + '"';
  }

  // Steps over white space, and then over the word if it is next.
  static bool take(const char*& at, const std::string& word) {
    while (*at == ' ' || *at == '\t' || *at == '\r' || *at == '\n') ++at;
    for (std::size_t index = 0; index < word.size(); ++index) {
      if (at[index] != word[index]) return false;
    }
    at += word.size();
    return true;
  }

  static void require(bool holds) {
    if (holds) return;
#ifdef __cpp_exceptions
    throw std::invalid_argument("The text is not JSON.");
#else
    std::fputs("The text is not JSON.\n", stderr);
    std::abort();
#endif
  }

  static Json read(const char*& at) {
    if (take(at, "null")) return {};
    if (take(at, "true")) return true;
    if (take(at, "false")) return false;
    if (take(at, "\"")) return read_string(at);
    if (take(at, "[")) return read_items(at, array(), "]");
    if (take(at, "{")) return read_items(at, object(), "}");
    char* end = nullptr;
    const double value = std::strtod(at, &end);
    require(end != at);
    at = end;
    return value;
  }

  static Json read_items(const char*& at, Json made, const std::string& closer) {
    while (!take(at, closer)) {
      require(made.size() == 0 || take(at, ","));
      if (made.kind_ == Kind::Object) {
        made.keys_.push_back(read(at).text_);
        require(take(at, ":"));
      }
      made.add(read(at));
    }
    return made;
  }

  static std::string read_string(const char*& at) {
    static const std::string escapes = "\"\\/bfnrt", meanings = "\"\\/\b\f\n\r\t";
    std::string text;
    while (*at != '"') {
      require(*at != '\0');
      if (*at != '\\') {
        text += *at++;
      } else if (at[1] == 'u') {
        unsigned long code = read_unit(at);
        if (code >> 10 == 0x36) code = 0x10000 + ((code & 0x3ff) << 10) + (read_unit(at) & 0x3ff);
        text += utf8(code);
      } else {
        require(escapes.find(at[1]) != std::string::npos);
        text += meanings[escapes.find(at[1])];
        at += 2;
      }
    }
    ++at;
    return text;
  }

  static unsigned long read_unit(const char*& at) {
    require(take(at, "\\u"));
    std::string digits;
    while (digits.size() < 4) {
      require(*at != '\0');
      digits += *at++;
    }
    return std::stoul(digits, nullptr, 16);
  }

  static std::string utf8(unsigned long code) {
    const int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    const unsigned long lead[] = {0, 0xc0, 0xe0, 0xf0};
    std::string bytes(1, static_cast<char>(lead[more] | code >> (6 * more)));
    for (int left = more - 1; left >= 0; --left) {
      bytes += static_cast<char>(0x80 | (code >> (6 * left) & 0x3f));
    }
    return bytes;
  }
};

}  // namespace leitai
