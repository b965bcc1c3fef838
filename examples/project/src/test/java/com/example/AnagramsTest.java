package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AnagramsTest {
  @TempDir Path folder;

  @Test
  void findsAnagramsWithHadoopsJob() throws Exception {
    check(Job.getInstance(new Configuration()));
  }

  @Test
  void findsAnagramsWithFoldmillsJob() throws Exception {
    check(io.foldmill.Job.getInstance(new Configuration()));
  }

  private void check(Job job) throws Exception {
    Path input = Files.writeString(folder.resolve("in"), "Listen, the mill is silent.\nA stone.\n");
    Path output = folder.resolve("out");
    Anagrams.define(
        job,
        new org.apache.hadoop.fs.Path(input.toUri()),
        new org.apache.hadoop.fs.Path(output.toUri()));

    assertTrue(job.waitForCompletion(false));

    assertEquals(
        List.of("eilnst\tlisten silent"), Files.readAllLines(output.resolve("part-r-00000")));
    assertTrue(job.getJobID().toString().contains("foldmill"), "Foldmill ran the job");
  }
}
