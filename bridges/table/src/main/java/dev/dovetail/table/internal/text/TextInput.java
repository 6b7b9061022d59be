package dev.dovetail.table.internal.text;

import dev.dovetail.table.internal.row.KeyColumns;
import dev.dovetail.table.internal.row.Names;
import dev.dovetail.table.internal.row.RowSink;
import dev.dovetail.table.internal.row.TableException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;

/**
 * One text file whose header is found. Immutable.
 *
 * @param encoding what the start of the file shows
 * @param notes what was decided that the user might not expect
 */
record TextInput(
    TextSource source,
    TextLayout layout,
    Encoding encoding,
    List<String> columns,
    List<String> notes) {

  private static final RowSink NOWHERE = (hash, bytes, offset, length) -> {};

  /** Finds the header, and checks the rows of the sample so that most faults show at once. */
  static TextInput inspect(Path path, KeyColumns keys, TextOptions options)
      throws IOException, InterruptedException {
    TextSource source = TextSource.of(path, options.encoding());
    try {
      return inspect(source, keys, options);
    } catch (RowFault fault) {
      throw located(source, fault);
    }
  }

  private static TextInput inspect(TextSource source, KeyColumns keys, TextOptions options)
      throws IOException, InterruptedException, RowFault {
    for (int most = Sample.FIRST_BYTES; ; most = Math.min(17 * most, Sample.MOST_BYTES)) {
      Sample sample = new Sample(source, most);
      var sniffer = new Sniffer(source, sample, keys, options);
      Optional<HeaderCandidate> found = sniffer.find();
      if (most < Sample.MOST_BYTES && !sniffer.sawEnough(found)) {
        continue;
      }
      if (found.isEmpty()) {
        requireText(source, sample);
        throw sniffer.explainFailure();
      }
      return accept(source, sample, found.get(), options);
    }
  }

  private static void requireText(TextSource source, Sample sample) throws RowFault {
    byte[] bytes = sample.bytes();
    int head = Math.min(bytes.length, 1024);
    if (ByteSearch.find(bytes, 0, head, 0, 0, 0) < head) {
      throw new TableException(
          source.path() + " is not a table that can be read: it is neither text nor Arrow IPC");
    }
    encodingOf(source, bytes, 0, sample.nextLine(0));
  }

  private static Encoding encodingOf(TextSource source, byte[] bytes, int from, int to)
      throws RowFault {
    return source.encoding().after(bytes, from, to, source.charset() != null);
  }

  private static TextInput accept(
      TextSource source, Sample sample, HeaderCandidate found, TextOptions options)
      throws IOException, InterruptedException, RowFault {
    Sample.SampleRow header = found.header();
    TextLayout layout = found.layout(options.keepEmpty());
    byte[] bytes = sample.bytes();
    Encoding encoding = encodingOf(source, bytes, header.start(), header.end());
    var reader = new RowReader(layout, new int[0], encoding, source.charset() != null, NOWHERE);
    int length = bytes.length - header.end();
    reader.read(
        new ByteArrayInputStream(bytes, header.end(), length),
        header.end(),
        length,
        sample.whole(),
        () -> {});

    var notes = new ArrayList<String>();
    if (!found.above().isEmpty()) {
      notes.add(
          "line %d is the header; the text above it, from %s on, is left out"
              .formatted(
                  source.lineAt(header.start()), Names.show(found.above().get(0).cells().get(0))));
    }
    if (layout.syntax().spaced() && options.delimiter() == null) {
      notes.add(
          "the space after each delimiter is left out; --delimiter '%c' keeps it"
              .formatted((char) layout.syntax().delimiter()));
    }
    if (layout.columns() < header.cells().size()) {
      notes.add("the empty, unnamed column at the end is left out; --keep-empty keeps it");
    }
    List<String> columns = sample.cells(layout.syntax(), header).subList(0, layout.columns());
    return new TextInput(
        source, layout, reader.encoding(), List.copyOf(columns), List.copyOf(notes));
  }

  /**
   * Reads the rows that begin between two offsets of the file on disk. A file that is not {@link
   * TextSource#seekable} is read whole.
   *
   * @param position told now and then how far into the file on disk the reading is
   * @return the reader, for what it saw
   */
  RowReader read(long from, long to, int[] keys, RowSink sink, LongConsumer position)
      throws IOException, InterruptedException {
    try {
      return readRows(from, to, keys, sink, position);
    } catch (RowFault fault) {
      // Past a broken row a share may begin anywhere, so only the file's first fault is true.
      throw from <= layout.dataStart() && to >= source.size()
          ? located(source, fault)
          : firstFault();
    }
  }

  /** Reads the file from its start, knowing that it has a fault. */
  TableException firstFault() throws IOException, InterruptedException {
    try {
      readRows(0, source.size(), new int[0], NOWHERE, position -> {});
      return changed();
    } catch (RowFault fault) {
      return located(source, fault);
    }
  }

  private RowReader readRows(long from, long to, int[] keys, RowSink sink, LongConsumer position)
      throws IOException, InterruptedException, RowFault {
    var reader = new RowReader(layout, keys, encoding, source.charset() != null, sink);
    try (FileChannel file = FileChannel.open(source.path());
        InputStream in = source.decode(Channels.newInputStream(file))) {
      long start = layout.dataStart();
      long length = Long.MAX_VALUE;
      if (source.seekable()) {
        var starts = new RowStarts(file, source.size(), layout);
        start = starts.atOrAfter(from);
        length = Math.max(0, starts.atOrAfter(to) - start);
        file.position(start);
      } else {
        in.skipNBytes(start);
      }
      reader.read(in, start, length, true, () -> position.accept(file.position()));
      if (file.size() != source.size()) {
        throw changed();
      }
      return reader;
    }
  }

  private TableException changed() {
    return new TableException(source.path() + " changed while it was read");
  }

  private static TableException located(TextSource source, RowFault fault) throws IOException {
    return new TableException(
        source.path() + ", line " + source.lineAt(fault.offset()) + ": " + fault.getMessage());
  }
}
