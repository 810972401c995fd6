package leitai;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;

/** Reads JSON text, by recursive descent. */
final class JsonParser {
  private static final int DIGITS_THAT_FIT_A_LONG = 18;

  private final String text;
  private int at;

  JsonParser(String text) {
    this.text = text;
  }

  Json document() {
    Json value = value();
    skip(" \t\r\n");
    require(at == text.length());
    return value;
  }

  private Json value() {
    if (take("\"")) return Json.scalar(string());
    if (take("[")) return array();
    if (take("{")) return object();
    if (take("null")) return Json.NULL;
    if (take("true")) return Json.scalar(true);
    if (take("false")) return Json.scalar(false);
    return Json.scalar(number());
  }

  private Json array() {
    var items = new ArrayList<Json>();
    while (!take("]")) {
      require(items.isEmpty() || take(","));
      items.add(value());
    }
    return Json.array(items);
  }

  private Json object() {
    var members = new LinkedHashMap<String, Json>();
    while (!take("}")) {
      require((members.isEmpty() || take(",")) && take("\""));
      String key = string();
      require(take(":"));
      members.put(key, value());
    }
    return Json.object(members);
  }

  /** A whole number stays whole, so that an id is not written back as 7.0. */
  private Number number() {
    int start = at;
    skip("-0123456789");
    int wholeEnd = at;
    skip("+-.eE0123456789");
    require(at > start);
    String digits = text.substring(start, at);
    if (at == wholeEnd && digits.length() <= DIGITS_THAT_FIT_A_LONG) return Long.valueOf(digits);
    return Double.valueOf(digits);
  }

  private String string() {
    var read = new StringBuilder();
    for (char each; (each = next()) != '"'; ) read.append(each == '\\' ? escape() : each);
    return read.toString();
  }

  private char escape() {
    char letter = next();
    if (letter == 'u') {
      char[] digits = {next(), next(), next(), next()};
      return (char) HexFormat.fromHexDigits(new String(digits));
    }
    int index = "\"\\/bfnrt".indexOf(letter);
    require(index >= 0);
    return "\"\\/\b\f\n\r\t".charAt(index);
  }

  private char next() {
    require(at < text.length());
    return text.charAt(at++);
  }

  /** Steps over white space, and then over the word if it is next. */
  private boolean take(String word) {
    skip(" \t\r\n");
    boolean isNext = text.startsWith(word, at);
    if (isNext) at += word.length();
    return isNext;
  }

  private void skip(String characters) {
    while (at < text.length() && characters.indexOf(text.charAt(at)) >= 0) at++;
  }

  private void require(boolean holds) {
    if (!holds) throw new IllegalArgumentException("The text is not JSON at index " + at + ".");
  }
}
