package dev.dovetail.cli.internal.input;

import dev.dovetail.engine.internal.config.Durations;
import dev.dovetail.engine.internal.config.Sizes;
import java.time.Duration;
import java.util.function.Function;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Sizes, durations and counts, spelled on the command line as in the engine's variables. */
public final class Units {
  private Units() {}

  /** Reads a size such as {@code 64MiB}, or throws {@link IllegalArgumentException}. */
  public static long parseSize(String text) {
    return Sizes.parse(text);
  }

  /** Writes a rounded size. */
  public static String size(long bytes) {
    return Sizes.format(bytes);
  }

  /** Writes a rounded duration. */
  public static String time(Duration time) {
    return Durations.format(time.toNanos());
  }

  private static <T> T forOption(String text, Function<String, T> parser) {
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException e) {
      throw new TypeConversionException(ErrorText.describe(e));
    }
  }

  private static long whole(String text, long least, long most) {
    if (text.matches("[0-9]{1,18}")) {
      long value = Long.parseLong(text);
      if (value >= least && value <= most) {
        return value;
      }
    }
    throw new TypeConversionException(
        "\"" + text + "\" is not a whole number from " + least + " to " + most);
  }

  /** An option that is a size. */
  public static final class Size implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
      return forOption(text, Sizes::parse);
    }
  }

  /** An option that is a duration. */
  public static final class Time implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
      return forOption(text, Durations::parse);
    }
  }

  /** An option that counts from zero. */
  public static final class Count implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return (int) whole(text, 0, 2_000_000_000);
    }
  }

  /** An option that counts from one. */
  public static final class Positive implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return (int) whole(text, 1, 2_000_000_000);
    }
  }

  /** An option that is a TCP port. */
  public static final class Port implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return (int) whole(text, 1, 65_535);
    }
  }
}
