package dev.dovetail.cli.internal.input;

import dev.dovetail.engine.internal.config.Durations;
import dev.dovetail.engine.internal.config.Sizes;
import java.time.Duration;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Sizes, durations and counts, spelled on the command line as in the engine's variables. */
public final class Units {
  private Units() {}

  /** Makes a command and its subcommands read every long as a size, and durations as ours. */
  public static void register(CommandLine command) {
    ITypeConverter<Long> size = text -> forOption(text, Sizes::parse);
    command
        .registerConverter(Long.class, size)
        .registerConverter(long.class, size)
        .registerConverter(Duration.class, Units::duration);
  }

  /** Reads a duration in an option's value. */
  public static Duration duration(String text) {
    return forOption(text, Durations::parse);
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

  /** Any number of 64 bits; without it, the command reads a long as a size. */
  public static final class Whole implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
      try {
        return Long.parseLong(text.strip());
      } catch (NumberFormatException e) {
        throw new TypeConversionException("\"" + text + "\" is not a whole number of 64 bits");
      }
    }
  }
}
