package io.foldmill.tasks;

import static org.assertj.core.api.Assertions.assertThat;

import io.foldmill.Job;
import io.foldmill.JobEvent;
import io.foldmill.testkit.FaultyWordCount;
import io.foldmill.testkit.Parts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LastMapTest {
  private static final int MAPS = 3;
  private static final int KEYS = 400_000;
  private static final CountDownLatch OTHER_MAPS = new CountDownLatch(MAPS - 1);
  private static final Set<Thread> SORTERS = ConcurrentHashMap.newKeySet();

  static class LastCountsDown extends Mapper<Object, Object, IntWritable, NullWritable> {
    @Override
    public void run(Context context) throws IOException, InterruptedException {
      if (context.getTaskAttemptID().getTaskID().getId() == MAPS - 1) {
        OTHER_MAPS.await();
        for (int key = KEYS - 1; key >= 0; key--) {
          context.write(new IntWritable(key), NullWritable.get());
        }
      }
    }
  }

  static class NotesItsThread extends IntWritable.Comparator {
    @Override
    public int compare(byte[] a, int aOffset, int aLength, byte[] b, int bOffset, int bLength) {
      if (getConf().getBoolean(MRJobConfig.TASK_ISMAP, false)) {
        SORTERS.add(Thread.currentThread());
      }
      return super.compare(a, aOffset, aLength, b, bOffset, bLength);
    }
  }

  @Test
  void sortsOnTheThreadThatTheOtherMapsHaveLeft(@TempDir Path folder) throws Exception {
    FaultyWordCount.writeInput(folder.resolve("in"), MAPS, 1);
    Configuration conf = new Configuration();
    conf.set("foldmill.placement", "threads");
    conf.setInt("foldmill.threads", 2);
    Job job = Job.getInstance(conf);
    job.setMapperClass(LastCountsDown.class);
    job.setSortComparatorClass(NotesItsThread.class);
    job.setOutputKeyClass(IntWritable.class);
    job.setOutputValueClass(NullWritable.class);
    FileInputFormat.setInputPaths(job, folder.resolve("in").toString());
    FileOutputFormat.setOutputPath(
        job, new org.apache.hadoop.fs.Path(folder.resolve("out").toUri()));
    job.addListener(
        event -> {
          if (event instanceof JobEvent.AttemptEnded) {
            OTHER_MAPS.countDown();
          }
        });

    assertThat(job.waitForCompletion(false)).isTrue();

    assertThat(SORTERS).hasSize(2);
    assertThat(Parts.lines(folder.resolve("out")))
        .isEqualTo(IntStream.range(0, KEYS).mapToObj(Integer::toString).toList());
  }
}
