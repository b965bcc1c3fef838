package io.foldmill.bench.peers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** The headline workloads in SQL on DuckDB: a mark of what the machine can do. */
public final class DuckDbJobs {
  /** Reads whole lines: the delimiter occurs in no input. */
  private static final String LINES =
      "CREATE VIEW lines AS FROM read_csv(%s, columns = {line: 'TEXT'}, delim = e'\\x01', quote = '', escape = '', header = false, auto_detect = false)";

  private static final String READINGS =
      "CREATE VIEW readings AS FROM read_csv(%s, columns = {station: 'TEXT', time: 'BIGINT', value: 'INT'}, header = false, auto_detect = false)";

  private static final String WORD_COUNT =
      "SELECT word, count(*) FROM (SELECT unnest(string_split(line, ' ')) AS word FROM lines) GROUP BY word";

  private static final String INDEX =
      """
      WITH split AS (SELECT string_split(line, ' ') AS words FROM lines),
           postings AS (SELECT DISTINCT words[1]::INT AS document, unnest(words[2:]) AS word FROM split)
      SELECT word, array_to_string(list_sort(list(document)), ',') FROM postings GROUP BY word
      """;

  private static final String RISES =
      """
      WITH steps AS (SELECT station, value - lag(value) OVER (PARTITION BY station ORDER BY time) AS step FROM readings)
      SELECT station, count(*), count(*) FILTER (step > 0) FROM steps GROUP BY station
      """;

  private DuckDbJobs() {}

  public static void main(String[] args) throws IOException, SQLException {
    String workload = args[0];
    Path output = Files.createDirectory(Path.of(args[2]));
    try (Connection database = DriverManager.getConnection("jdbc:duckdb:");
        Statement sql = database.createStatement()) {
      sql.execute("SET autoinstall_known_extensions = false");
      sql.execute("SET memory_limit = " + literal(System.getProperty("memory.limit", "4g") + "ib"));
      sql.execute(
          (workload.equals("secondary-sort") ? READINGS : LINES)
              .formatted(literal(args[1] + "/*")));
      for (int job = 0; job < (workload.equals("ten-tiny") ? 10 : 1); job++) {
        sql.execute(
            "COPY (%s) TO %s (delimiter e'\\t', quote '', escape '', header false)"
                .formatted(query(workload), literal(output + "/part-" + job)));
      }
    }
  }

  private static String query(String workload) {
    return switch (workload) {
      case "wordcount", "small-files", "tiny", "ten-tiny" -> WORD_COUNT;
      case "index" -> INDEX;
      case "secondary-sort" -> RISES;
      case "terasort" -> "FROM lines ORDER BY line";
      case "filter" -> "FROM lines WHERE contains(line, 'ab')";
      default -> throw new IllegalArgumentException("No query for " + workload);
    };
  }

  private static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }
}
