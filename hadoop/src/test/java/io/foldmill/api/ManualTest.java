package io.foldmill.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.foldmill.Job;
import io.foldmill.testkit.Parts;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles and runs the examples of the manual's page on {@link Job}. */
class ManualTest {
  private static final Path PAGE = Path.of("../docs/job-api.md");

  /** Gives each example after the first the job that the page promises it. */
  private static final String FRAME =
      """
      import io.foldmill.Job;
      import io.foldmill.JobEvent;
      import java.io.IOException;
      import java.util.concurrent.TimeUnit;
      import org.apache.hadoop.conf.Configuration;
      import org.apache.hadoop.fs.Path;
      import org.apache.hadoop.io.*;
      import org.apache.hadoop.mapreduce.*;

      public class Examples {
        public static void main(String[] args) throws Exception {
          WordCount.main(new String[] {args[0], args[1] + "/first"});
          Job job;
          %s
        }

        static Job wordCount(String[] args) throws IOException {
          Job job = new Job(new Configuration(), "word count");
          job.setInputPath(new Path(args[0]));
          job.setOutputPath(new Path(args[1], "next" + System.nanoTime()));
          job.setMapperClass(WordCount.Words.class);
          job.setReducerClass(org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer.class);
          return job;
        }
      }
      """;

  @Test
  void theExamplesDoWhatThePageSays(@TempDir Path folder) throws Exception {
    List<String> examples = blocks("java");
    StringBuilder later = new StringBuilder();
    for (String example : examples.subList(1, examples.size())) {
      later.append("job = wordCount(args);\n{\n").append(example).append("}\n");
    }
    Path classes = Files.createDirectory(folder.resolve("classes"));
    compile(
        Files.writeString(classes.resolve("WordCount.java"), examples.get(0)),
        Files.writeString(classes.resolve("Examples.java"), FRAME.formatted(later)));
    Path in = Files.writeString(folder.resolve("in"), "to be or not to be");

    String printed = run(classes, in.toString(), folder.toString());

    assertThat(Parts.lines(folder.resolve("first"))).contains("be\t2", "or\t1");
    assertThat(printed)
        .contains("SUCCEEDED, 4 words", "is COMPLETE", "word count succeeded: true")
        .contains(blocks("text"));
  }

  private static List<String> blocks(String language) throws IOException {
    return Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL)
        .matcher(Files.readString(PAGE))
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  private static void compile(Path first, Path second) {
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, errors, errors, "-proc:none", first.toString(), second.toString());
    assertThat(status).as(errors.toString(UTF_8)).isZero();
  }

  private static String run(Path classes, String... args) throws Exception {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    PrintStream stdout = System.out;
    Thread thread = Thread.currentThread();
    ClassLoader parent = thread.getContextClassLoader();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {classes.toUri().toURL()}, parent)) {
      thread.setContextClassLoader(loader);
      System.setOut(new PrintStream(printed, true, UTF_8));
      loader.loadClass("Examples").getMethod("main", String[].class).invoke(null, (Object) args);
    } finally {
      System.setOut(stdout);
      thread.setContextClassLoader(parent);
    }
    return printed.toString(UTF_8);
  }
}
