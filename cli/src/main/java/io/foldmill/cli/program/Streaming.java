package io.foldmill.cli.program;

import io.foldmill.cli.console.UsageException;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.streaming.DumpTypedBytes;
import org.apache.hadoop.streaming.LoadTypedBytes;
import org.apache.hadoop.streaming.StreamJob;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;
import org.jspecify.annotations.Nullable;

/**
 * {@code foldmill streaming}: Hadoop's own driver, but tidy in the user's folder and its errors.
 */
final class Streaming extends StreamJob {
  /** Hadoop's driver keeps its table of options private. */
  static final List<String> OPTIONS =
      List.of(
          """
          -input -output -mapper -combiner -reducer -file -inputformat -outputformat -partitioner
          -numReduceTasks -inputreader -cmdenv -mapdebug -reducedebug -io -lazyOutput -background
          -verbose -info -help -debug -dfs -additionalconfspec -jobconf -cacheFile -cacheArchive\
          """
              .replace('\n', ' ')
              .split(" "));

  private static final List<String> GENERIC_OPTIONS =
      List.of("-D", "-conf", "-fs", "-jt", "-files", "-libjars", "-archives", "-tokenCacheFile");

  private static final String HELP = "Run 'foldmill streaming -help' for the options.";

  private Streaming() {}

  static int run(List<String> args) throws Exception {
    String first = args.isEmpty() ? "" : args.get(0).toLowerCase(Locale.ROOT);
    return switch (first) {
      case "dumptb" -> run(new DumpTypedBytes(), args.subList(1, args.size()));
      case "loadtb" -> run(new LoadTypedBytes(), args.subList(1, args.size()));
      case "streamjob" -> run(new Streaming(), args.subList(1, args.size()));
      default -> run(new Streaming(), args);
    };
  }

  private static int run(Tool tool, List<String> args) throws Exception {
    return ToolRunner.run(tool, args.toArray(new String[0]));
  }

  /** Hadoop's version runs {@code env} in a new process, and never uses the result. */
  @Override
  protected void init() {}

  /**
   * Builds no jar for a job on this machine, where Hadoop would unpack it into the user's folder.
   * The {@code -file} arguments still reach the scripts, because they are cache files too.
   */
  @Override
  protected @Nullable String packageJobJar() throws IOException {
    if (MRConfig.YARN_FRAMEWORK_NAME.equals(jobConf_.get(MRConfig.FRAMEWORK_NAME))) {
      return super.packageJobJar();
    }
    return null;
  }

  /** Hadoop's driver ends without a word on an {@link IllegalArgumentException}. */
  @Override
  protected void setJobConf() throws IOException {
    try {
      super.setJobConf();
    } catch (NumberFormatException e) {
      fail("-numReduceTasks, or a setting given with -D, is no number. " + e.getMessage());
    } catch (IllegalArgumentException e) {
      fail(String.valueOf(e.getMessage()));
    }
  }

  @Override
  public void fail(String message) {
    throw new UsageException(message + "\n" + HELP);
  }

  /** Called when the options cannot be parsed, after Hadoop has logged why. */
  @Override
  public void exitUsage(boolean detailed) {
    for (String word : argv_) {
      if (word.startsWith("-D") || GENERIC_OPTIONS.contains(word)) {
        fail(word + " is a generic option, and must come before all of streaming's own.");
      }
      if (word.startsWith("-") && !OPTIONS.contains(word)) {
        List<String> known = Stream.concat(OPTIONS.stream(), GENERIC_OPTIONS.stream()).toList();
        throw UsageException.unknown("option", word, known, HELP);
      }
    }
    fail("An option lacks its value.");
  }
}
