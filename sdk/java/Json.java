package leitai;

import java.lang.reflect.Array;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Just enough JSON for a bot, so that one builds with nothing but a JDK. Reading what is not there
 * gives a JSON null, 0, "" or no items, and never throws.
 */
public final class Json implements Iterable<Json> {
  public static final Json NULL = new Json(null, List.of(), Map.of());

  private final Object value;
  private final List<Json> items;
  private final Map<String, Json> members;

  private Json(Object value, List<Json> items, Map<String, Json> members) {
    this.value = value;
    this.items = Collections.unmodifiableList(items);
    this.members = Collections.unmodifiableMap(members);
  }

  static Json scalar(Object value) {
    return new Json(value, List.of(), Map.of());
  }

  static Json array(List<Json> items) {
    return new Json(items, items, Map.of());
  }

  static Json object(Map<String, Json> members) {
    return new Json(members, List.of(), members);
  }

  /** Reads JSON text, or throws IllegalArgumentException. */
  public static Json parse(String text) {
    return new JsonParser(text).document();
  }

  /** Writes null, a Boolean, Number, String, Map, Iterable, array or Json, on one line. */
  public static String write(Object value) {
    var out = new StringBuilder();
    write(value, out);
    return out.toString();
  }

  public boolean isNull() {
    return value == null;
  }

  public boolean isTrue() {
    return Boolean.TRUE.equals(value);
  }

  /** Holds every whole number of the protocol exactly, such as botSeed. */
  public double number() {
    return value instanceof Number number ? number.doubleValue() : 0;
  }

  public int integer() {
    return (int) number();
  }

  public String text() {
    return value instanceof String text ? text : "";
  }

  /** Returns an array's items. */
  public List<Json> items() {
    return items;
  }

  /** Returns an object's keys. */
  public Set<String> keys() {
    return members.keySet();
  }

  public Json get(int index) {
    return index >= 0 && index < items.size() ? items.get(index) : NULL;
  }

  public Json get(String key) {
    return members.getOrDefault(key, NULL);
  }

  @Override
  public Iterator<Json> iterator() {
    return items.iterator();
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Json json && Objects.equals(value, json.value);
  }

  @Override
  public int hashCode() {
    return Objects.hashCode(value);
  }

  @Override
  public String toString() {
    return write(value);
  }

  private static void write(Object value, StringBuilder out) {
    if (value instanceof Json json) {
      write(json.value, out);
    } else if (value == null || value instanceof Boolean || value instanceof Number) {
      out.append(value);
    } else if (value instanceof CharSequence || value instanceof Character) {
      quote(value.toString(), out);
    } else if (value instanceof Map<?, ?> map) {
      out.append('{');
      for (var member : map.entrySet()) {
        quote(String.valueOf(member.getKey()), out);
        write(member.getValue(), out.append(':'));
        out.append(',');
      }
      close('}', out);
    } else if (value instanceof Iterable<?> list) {
      out.append('[');
      for (Object item : list) {
        write(item, out);
        out.append(',');
      }
      close(']', out);
    } else if (value.getClass().isArray()) {
      out.append('[');
      for (int index = 0; index < Array.getLength(value); index++) {
        write(Array.get(value, index), out);
        out.append(',');
      }
      close(']', out);
    } else {
      throw new IllegalArgumentException(
          "A " + value.getClass().getName() + " is not JSON. Use a Map, List, String or Number.");
    }
  }

  /** Puts the closing bracket in place of the last item's comma. */
  private static void close(char bracket, StringBuilder out) {
    if (out.charAt(out.length() - 1) == ',') out.setLength(out.length() - 1);
    out.append(bracket);
  }

  private static void quote(String text, StringBuilder out) {
    out.append('"');
    for (char each : text.toCharArray()) {
      if (each == '"' || each == '\\') out.append('\\');
      if (each < ' ') out.append(String.format("\\u%04x", (int) each));
      else out.append(each);
    }
    out.append('"');
  }
}
