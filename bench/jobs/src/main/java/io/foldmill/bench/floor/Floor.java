package io.foldmill.bench.floor;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.foldmill.bench.jobs.Filter.FilterMapper;
import io.foldmill.bench.jobs.InvertedIndex.PostingMapper;
import io.foldmill.bench.jobs.InvertedIndex.PostingReducer;
import io.foldmill.bench.jobs.SecondarySort.ReadingMapper;
import io.foldmill.bench.jobs.SecondarySort.RiseReducer;
import io.foldmill.bench.jobs.SecondarySort.StationGrouping;
import io.foldmill.bench.jobs.WordCount.SumReducer;
import io.foldmill.bench.jobs.WordCount.WordMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.ReduceContext;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.lib.map.WrappedMapper;
import org.apache.hadoop.mapreduce.lib.reduce.WrappedReducer;
import org.apache.hadoop.mapreduce.task.MapContextImpl;

/**
 * Prints the seconds of a job whose shuffle is free. They count the JVM's start, mapping on all
 * cores into nothing, and reducing on one core from memory. Between the two, with the clock
 * stopped, the input is mapped again and grouped, so that the reducer's output is real and can be
 * checked.
 */
public final class Floor {
  private static final JobConf CONF = new JobConf(false);

  private final List<Path> files;
  private final Path output;

  private interface MapMethod<K, V> {
    void map(LongWritable offset, Text line, Mapper<LongWritable, Text, K, V>.Context context)
        throws IOException, InterruptedException;
  }

  private interface ReduceMethod<K, O, V> {
    void reduce(K key, Iterable<IntWritable> values, Reducer<K, IntWritable, O, V>.Context context)
        throws IOException, InterruptedException;
  }

  private Floor(Path input, Path output) throws IOException {
    try (Stream<Path> listing = Files.list(input)) {
      this.files = listing.toList();
    }
    this.output = Files.createDirectory(output);
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    Floor floor = new Floor(Path.of(args[1]), Path.of(args[2]));
    System.out.println(
        switch (args[0]) {
          case "wordcount" ->
              floor.mapAndReduce(
                  () -> new WordMapper()::map, Text::compareTo, new SumReducer<Text>()::reduce);
          case "index" ->
              floor.mapAndReduce(
                  () -> new PostingMapper()::map, Text::compareTo, new PostingReducer()::reduce);
          case "secondary-sort" ->
              floor.mapAndReduce(
                  () -> new ReadingMapper()::map,
                  new StationGrouping()::compare,
                  new RiseReducer()::reduce);
          case "filter" -> floor.mapOnly(() -> new FilterMapper()::map);
          default -> throw new IllegalArgumentException("No floor for " + args[0]);
        });
  }

  private <K, V> double mapOnly(Supplier<MapMethod<K, V>> mappers) {
    files.parallelStream()
        .forEach(
            file -> {
              try (PrintWriter out = openPart(file.toFile().getName())) {
                map(file, mappers.get(), (key, value) -> out.println(key));
              }
            });
    return uptime();
  }

  private <K extends WritableComparable<? super K>, O, V> double mapAndReduce(
      Supplier<MapMethod<K, IntWritable>> mappers,
      Comparator<K> grouping,
      ReduceMethod<K, O, V> reducer)
      throws IOException, InterruptedException {
    files.parallelStream().forEach(file -> map(file, mappers.get(), (key, value) -> {}));
    double mapped = uptime();

    Groups<K> groups = new Groups<>(CONF);
    files.forEach(file -> map(file, mappers.get(), groups::add));
    List<Groups.Group<K>> sorted = groups.sorted(grouping);

    double grouped = uptime();
    try (PrintWriter out = openPart("0")) {
      Reducer<K, IntWritable, O, V>.Context context = reduceContext(out);
      for (Groups.Group<K> group : sorted) {
        reducer.reduce(group.key(), group, context);
      }
    }
    return mapped + uptime() - grouped;
  }

  private static <K, V> void map(Path file, MapMethod<K, V> mapper, BiConsumer<K, V> sink) {
    Mapper<LongWritable, Text, K, V>.Context context = mapContext(sink);
    LongWritable offset = new LongWritable();
    Text line = new Text();
    try {
      byte[] bytes = Files.readAllBytes(file);
      int start = 0;
      for (int i = 0; i < bytes.length; i++) {
        if (bytes[i] == '\n') {
          offset.set(start);
          line.set(bytes, start, i - start);
          mapper.map(offset, line, context);
          start = i + 1;
        }
      }
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private static <K, V> Mapper<LongWritable, Text, K, V>.Context mapContext(BiConsumer<K, V> sink) {
    RecordWriter<K, V> writer =
        new RecordWriter<>() {
          @Override
          public void write(K key, V value) {
            sink.accept(key, value);
          }

          @Override
          public void close(TaskAttemptContext context) {}
        };
    return new WrappedMapper<LongWritable, Text, K, V>()
        .getMapContext(
            new MapContextImpl<>(CONF, new TaskAttemptID(), null, writer, null, null, null));
  }

  /** Returns a context that can only write, which is all that the reducers ask of it. */
  @SuppressWarnings("unchecked")
  private static <K, O, V> Reducer<K, IntWritable, O, V>.Context reduceContext(PrintWriter out) {
    Object writing =
        Proxy.newProxyInstance(
            Floor.class.getClassLoader(),
            new Class<?>[] {ReduceContext.class},
            (self, write, record) -> out.append(record[0] + "\t" + record[1] + "\n"));
    return new WrappedReducer<K, IntWritable, O, V>()
        .getReducerContext((ReduceContext<K, IntWritable, O, V>) writing);
  }

  private PrintWriter openPart(String name) {
    try {
      return new PrintWriter(output.resolve("part-" + name).toFile(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static double uptime() {
    return ManagementFactory.getRuntimeMXBean().getUptime() / 1000.0;
  }
}
