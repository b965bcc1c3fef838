package io.foldmill.tasks;

import static org.assertj.core.api.Assertions.assertThat;

import io.foldmill.testkit.Parts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.viewfs.ConfigUtil;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LibjarsTest {
  @TempDir Path folder;

  static class ResourceMapper extends Mapper<LongWritable, Text, Text, Boolean> {
    @Override
    protected void map(LongWritable offset, Text name, Context context)
        throws IOException, InterruptedException {
      context.write(name, context.getConfiguration().getResource(name.toString()) != null);
    }
  }

  @Test
  void aLocalJarIsFoundThoughTheDefaultFileSystemIsAnother() throws Exception {
    Path jar = folder.resolve("library.jar");
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
      out.putNextEntry(new ZipEntry("marker"));
    }
    Files.writeString(folder.resolve("names"), "marker\n");
    Configuration conf = new Configuration();
    conf.set("fs.defaultFS", "viewfs:///");
    ConfigUtil.addLink(conf, "/data", folder.toUri());
    conf.set("tmpjars", jar.toUri().toString());
    conf.set(FileInputFormat.INPUT_DIR, "viewfs:/data/names");
    conf.set(FileOutputFormat.OUTDIR, "viewfs:/data/out");
    Job job = Job.getInstance(conf);
    job.setMapperClass(ResourceMapper.class);
    job.setNumReduceTasks(0);

    assertThat(job.waitForCompletion(false)).isTrue();
    assertThat(Parts.lines(folder.resolve("out"))).containsExactly("marker\ttrue");
  }
}
