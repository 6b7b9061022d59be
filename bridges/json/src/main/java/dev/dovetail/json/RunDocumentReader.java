package dev.dovetail.json;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.dovetail.profile.Failure;
import dev.dovetail.profile.RankReport;
import dev.dovetail.profile.RunReport;
import dev.dovetail.stats.internal.EnumLabels;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;

/**
 * Restores a run from its document in one pass. Only the ranks' binary reports and the error are
 * held in memory; the other fields are derived from those, and are skipped.
 */
final class RunDocumentReader {
  private RunDocumentReader() {}

  static RunReport read(JsonParser parser) throws IOException {
    boolean hasFormat = false;
    List<RankReport> ranks = null;
    JsonNode error = MissingNode.getInstance();
    boolean isObject = parser.nextToken() == JsonToken.START_OBJECT;
    while (isObject && parser.nextToken() == JsonToken.FIELD_NAME) {
      String field = parser.currentName();
      JsonToken value = parser.nextToken();
      if (field.equals("format") && value == JsonToken.VALUE_NUMBER_INT) {
        checkFormat(parser.getText());
        hasFormat = true;
      } else if (field.equals("ranks") && value == JsonToken.START_ARRAY) {
        ranks = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          ranks.add(rank(parser, ranks.size()));
        }
      } else if (field.equals("error") && value == JsonToken.START_OBJECT) {
        error = parser.readValueAsTree();
      } else {
        parser.skipChildren();
      }
    }
    if (!hasFormat || ranks == null) {
      throw new IllegalArgumentException("not a run document: it lacks \"format\" or \"ranks\"");
    }
    if (parser.nextToken() != null) {
      throw new JsonParseException(parser, "text follows the document");
    }
    RunReport run = RunReport.of(ranks);
    return error.isObject() ? run.withError(failure(error)) : run;
  }

  private static void checkFormat(String format) {
    if (!format.equals(Integer.toString(RunDocument.FORMAT))) {
      throw new IllegalArgumentException(
          "the document has format %s, and this Dovetail reads format %s"
              .formatted(format, RunDocument.FORMAT));
    }
  }

  private static RankReport rank(JsonParser parser, int position) throws IOException {
    RankReport report = null;
    boolean isObject = parser.isExpectedStartObjectToken();
    while (isObject && parser.nextToken() == JsonToken.FIELD_NAME) {
      String field = parser.currentName();
      if (parser.nextToken() == JsonToken.VALUE_STRING && field.equals("report")) {
        report = RankReport.fromBytes(parser.getBinaryValue());
      } else {
        parser.skipChildren();
      }
    }
    if (report == null) {
      throw new IllegalArgumentException("ranks[" + position + "] lacks its \"report\"");
    }
    return report;
  }

  private static Failure failure(JsonNode error) {
    JsonNode culprit = error.path("rank");
    return new Failure(
        Arrays.stream(Failure.Kind.values())
            .filter(kind -> EnumLabels.of(kind).equals(error.path("kind").asText()))
            .findFirst()
            .orElse(Failure.Kind.INTERNAL),
        culprit.isInt() ? OptionalInt.of(culprit.intValue()) : OptionalInt.empty(),
        error.path("text").asText());
  }
}
