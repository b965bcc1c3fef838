package io.foldmill.bench.peers;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.lib.input.CombineTextInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.roaringbitmap.RoaringBitmap;
import scala.Tuple2;

/**
 * The headline workloads on Spark's RDDs, with Kryo, and with combining wherever it is possible.
 */
public final class SparkJobs {
  private static final int CORES = Runtime.getRuntime().availableProcessors();

  /** A reading's value takes the low bits of a long, below its time. */
  private static final int VALUE_BITS = 16;

  private SparkJobs() {}

  public static void main(String[] args) {
    SparkConf conf =
        new SparkConf()
            .setMaster("local[*]")
            .setAppName(args[0])
            .set("spark.ui.enabled", "false")
            .set("spark.driver.host", "127.0.0.1")
            .set("spark.serializer", "org.apache.spark.serializer.KryoSerializer");
    try (JavaSparkContext spark = new JavaSparkContext(conf)) {
      run(spark, args[0], args[1], args[2]);
    }
  }

  private static void run(JavaSparkContext spark, String workload, String input, String output) {
    switch (workload) {
      case "wordcount", "tiny" -> countWords(spark.textFile(input)).saveAsTextFile(output);
      case "index" -> index(spark.textFile(input)).saveAsTextFile(output);
      case "secondary-sort" -> countRises(spark.textFile(input)).saveAsTextFile(output);
      case "terasort" -> sort(spark.textFile(input)).saveAsTextFile(output);
      case "filter" ->
          spark.textFile(input).filter(line -> line.contains("ab")).saveAsTextFile(output);
      case "small-files" -> countWords(readCombined(spark, input)).saveAsTextFile(output);
      case "ten-tiny" ->
          IntStream.range(0, 10).forEach(job -> run(spark, "tiny", input, output + "/job-" + job));
      default -> throw new IllegalArgumentException("No Spark job for " + workload);
    }
  }

  /** Reads many files in few tasks. */
  private static JavaRDD<String> readCombined(JavaSparkContext spark, String input) {
    Configuration conf = new Configuration(spark.hadoopConfiguration());
    conf.setLong(FileInputFormat.SPLIT_MAXSIZE, 6 << 20);
    return spark
        .newAPIHadoopFile(input, CombineTextInputFormat.class, LongWritable.class, Text.class, conf)
        .map(record -> record._2().toString());
  }

  private static JavaRDD<String> countWords(JavaRDD<String> lines) {
    return lines
        .flatMap(line -> Arrays.asList(line.split(" ")).iterator())
        .mapToPair(word -> new Tuple2<>(word, 1))
        .reduceByKey(Integer::sum, CORES)
        .map(count -> count._1() + "\t" + count._2());
  }

  private static JavaRDD<String> index(JavaRDD<String> lines) {
    return lines
        .flatMapToPair(SparkJobs::postings)
        .combineByKey(
            document -> RoaringBitmap.bitmapOf(document),
            (documents, document) -> {
              documents.add(document);
              return documents;
            },
            (documents, others) -> {
              documents.or(others);
              return documents;
            },
            CORES)
        .map(
            entry ->
                entry._2().stream()
                    .mapToObj(Integer::toString)
                    .collect(joining(",", entry._1() + "\t", "")));
  }

  private static Iterator<Tuple2<String, Integer>> postings(String line) {
    String[] words = line.split(" ");
    Integer document = Integer.valueOf(words[0]);
    List<Tuple2<String, Integer>> postings = new ArrayList<>(words.length);
    for (int i = 1; i < words.length; i++) {
      postings.add(new Tuple2<>(words[i], document));
    }
    return postings.iterator();
  }

  /** Sorts each station's readings as primitives, which spares the shuffle a sort. */
  private static JavaRDD<String> countRises(JavaRDD<String> lines) {
    JavaPairRDD<String, Long> readings =
        lines.mapToPair(
            line -> {
              String[] fields = line.split(",");
              return new Tuple2<>(
                  fields[0],
                  (Long.parseLong(fields[1]) << VALUE_BITS) | (char) Integer.parseInt(fields[2]));
            });
    return readings
        .groupByKey(CORES)
        .map(
            station -> {
              LongStream.Builder packed = LongStream.builder();
              station._2().forEach(packed::add);
              long[] byTime = packed.build().sorted().toArray();
              long rises =
                  IntStream.range(1, byTime.length)
                      .filter(i -> (short) byTime[i] > (short) byTime[i - 1])
                      .count();
              return station._1() + "\t" + byTime.length + "\t" + rises;
            });
  }

  private static JavaRDD<String> sort(JavaRDD<String> lines) {
    return lines
        .mapToPair(line -> new Tuple2<>(line.substring(0, 10), line.substring(10)))
        .sortByKey(true, 4 * CORES)
        .map(record -> record._1() + record._2());
  }
}
