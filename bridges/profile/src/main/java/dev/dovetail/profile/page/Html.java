package dev.dovetail.profile.page;

import dev.dovetail.profile.internal.text.Wording;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;

/** Builds a page. Every text and attribute value is escaped here; there is no way to add markup. */
final class Html {
  private final StringBuilder out = new StringBuilder("<!DOCTYPE html>\n");
  private final ArrayDeque<String> open = new ArrayDeque<>();

  /** Starts a page that can load nothing and run nothing, and leaves its body open. */
  Html(String title) {
    open("html", "lang", "en").open("head");
    start("meta", "charset", "utf-8");
    start("meta", "name", "viewport", "content", "width=device-width, initial-scale=1");
    start(
        "meta",
        "http-equiv",
        "Content-Security-Policy",
        "content",
        "default-src 'none'; style-src 'unsafe-inline'; img-src data:");
    // Without an icon of its own, a served page makes the browser ask for one.
    start("link", "rel", "icon", "href", "data:,");
    element("title", title);
    out.append("<style>").append(style()).append("</style>");
    close().open("body").element("h1", title);
  }

  /** Opens an element; attributes alternate between name and value. */
  Html open(String tag, Object... attributes) {
    start(tag, attributes);
    open.push(tag);
    return this;
  }

  Html close() {
    out.append("</").append(open.pop()).append('>');
    return this;
  }

  Html element(String tag, String text, Object... attributes) {
    return open(tag, attributes).text(text).close();
  }

  Html text(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      switch (c) {
        case '&' -> out.append("&amp;");
        case '<' -> out.append("&lt;");
        case '>' -> out.append("&gt;");
        case '"' -> out.append("&quot;");
        default -> {
          if (c != '\n' && Character.isISOControl(c)) {
            out.append(Wording.printable(String.valueOf(c)));
          } else {
            out.append(c);
          }
        }
      }
    }
    return this;
  }

  /** Opens a section with a heading and a line on how to read it. */
  Html section(String id, String heading, String note) {
    return open("section", "id", id).element("h2", heading).element("p", note, "class", "note");
  }

  /** Adds a table of figures whose first row is its header. */
  Html table(List<List<String>> rows) {
    open("div", "class", "scroll").open("table");
    for (int row = 0; row < rows.size(); row++) {
      open("tr");
      for (String cell : rows.get(row)) {
        element(row == 0 ? "th" : "td", cell);
      }
      close();
    }
    return close().close();
  }

  /** Opens a drawing that shrinks with the page. */
  Html svg(int width, int height, String description) {
    String box = "0 0 " + width + " " + height;
    return open("svg", "viewBox", box, "width", width, "role", "img", "aria-label", description);
  }

  Html label(String text, double x, double y, String anchor) {
    return element("text", text, "x", x, "y", y, "text-anchor", anchor);
  }

  Html line(String style, double x1, double y1, double x2, double y2) {
    return element("line", "", "class", style, "x1", x1, "y1", y1, "x2", x2, "y2", y2);
  }

  String finish() {
    while (!open.isEmpty()) {
      close();
    }
    return out.append('\n').toString();
  }

  /** Returns a coordinate to a tenth of a pixel, the same in every locale. */
  static String pixels(double value) {
    long tenths = Math.round(value * 10);
    return tenths % 10 == 0 ? Long.toString(tenths / 10) : Double.toString(tenths / 10.0);
  }

  private void start(String tag, Object... attributes) {
    out.append('<').append(tag);
    for (int i = 0; i < attributes.length; i += 2) {
      Object value = attributes[i + 1];
      out.append(' ').append(attributes[i]).append("=\"");
      text(value instanceof Double real ? pixels(real) : value.toString());
      out.append('"');
    }
    out.append('>');
  }

  private static String style() {
    try (InputStream in = Objects.requireNonNull(Html.class.getResourceAsStream("page.css"))) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
