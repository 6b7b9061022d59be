package dev.dovetail.profile.page.internal;

import dev.dovetail.profile.internal.text.Wording;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Builds a page. Every text and attribute value is escaped here; there is no way to add markup. */
public final class Html {
  private final StringBuilder out = new StringBuilder();
  private final ArrayDeque<String> open = new ArrayDeque<>();

  /** Starts a part of a page. */
  public Html() {}

  /** Starts a page that can load nothing and run nothing, and leaves its body open. */
  public Html(String title) {
    this(title, "", "");
  }

  /**
   * Starts a page that may run one script and fetch from its own server. Neither text is escaped.
   */
  public Html(String title, String moreStyle, String script) {
    out.append("<!DOCTYPE html>\n");
    open("html", "lang", "en").open("head");
    start("meta", "charset", "utf-8");
    start("meta", "name", "viewport", "content", "width=device-width, initial-scale=1");
    start(
        "meta",
        "http-equiv",
        "Content-Security-Policy",
        "content",
        "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
            + (script.isEmpty()
                ? ""
                : "; connect-src 'self'; script-src 'sha256-" + sha256(script) + "'"));
    // Without an icon of its own, a served page makes the browser ask for one.
    start("link", "rel", "icon", "href", "data:,");
    element("title", title);
    out.append("<style>")
        .append(read(Html.class.getResourceAsStream("page.css")))
        .append(moreStyle)
        .append("</style>");
    out.append(script.isEmpty() ? "" : "<script>" + script + "</script>");
    close().open("body").element("h1", title);
  }

  /** Opens an element; attributes alternate between name and value. */
  public Html open(String tag, Object... attributes) {
    start(tag, attributes);
    open.push(tag);
    return this;
  }

  public Html close() {
    String tag = open.pop();
    out.append("</").append(tag).append('>');
    return tag.equals("svg") ? close() : this;
  }

  public Html element(String tag, String text, Object... attributes) {
    return open(tag, attributes).text(text).close();
  }

  public Html text(String text) {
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

  /** Adds a part that was built earlier, all of whose elements are closed. */
  public Html add(Html part) {
    out.append(part.out);
    return this;
  }

  /** Opens a section with a heading and a line on how to read it. */
  public Html section(String id, String heading, String note) {
    return open("section", "id", id).element("h2", heading).element("p", note, "class", "note");
  }

  /** Adds a table of figures whose first row is its header. */
  public Html table(List<List<String>> rows) {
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

  /** Adds a colour and its meaning to a legend. */
  public Html key(String style, String meaning) {
    return element("span", "", "class", "key " + style).text(meaning);
  }

  /** Adds one finding of a verdict. */
  public Html finding(boolean headline, String kind, String text, String evidence, String advice) {
    open("div", "class", "finding").open("p", "class", headline ? "headline" : "");
    element("span", kind, "class", "kind")
        .text(" " + RunSections.sentence(text))
        .close()
        .element("p", evidence);
    return open("p").element("strong", "Try: ").text(advice).close().close();
  }

  /** Opens a drawing that shrinks with the page, and on a narrow one scrolls. */
  public Html svg(int width, int height, String description) {
    String box = "0 0 " + width + " " + height;
    return open("div", "class", width > 600 ? "scroll wide" : "")
        .open("svg", "viewBox", box, "width", width, "role", "img", "aria-label", description);
  }

  public Html label(String text, double x, double y, String anchor) {
    return element("text", text, "x", x, "y", y, "text-anchor", anchor);
  }

  Html line(String style, double x1, double y1, double x2, double y2) {
    return element("line", "", "class", style, "x1", x1, "y1", y1, "x2", x2, "y2", y2);
  }

  public String finish() {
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

  private static String sha256(String text) {
    try {
      return Base64.getEncoder()
          .encodeToString(
              MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8)));
    } catch (GeneralSecurityException e) {
      throw new AssertionError("every JVM has SHA-256", e);
    }
  }

  /** Reads a resource as text, and closes it. */
  public static String read(@Nullable InputStream resource) {
    try (InputStream in = Objects.requireNonNull(resource)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
