package io.foldmill.engine.placement;

import io.foldmill.client.JobSpec;
import io.foldmill.client.Split;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.security.UserGroupInformation;

/** Makes jobs of four maps and two reduces, and has them placed. */
final class Jobs {
  private Jobs() {}

  static JobConf withMapper(Class<?> mapper) {
    JobConf conf = new JobConf();
    conf.setClassLoader(mapper.getClassLoader());
    conf.set(MRJobConfig.MAP_CLASS_ATTR, mapper.getName());
    conf.setNumReduceTasks(2);
    return conf;
  }

  static Placer.Decision place(JobConf conf) throws IOException {
    DataOutputBuffer out = new DataOutputBuffer();
    Text.writeString(out, FileSplit.class.getName());
    Split split = new Split(Arrays.copyOf(out.getData(), out.getLength()), 1);
    JobSpec spec =
        new JobSpec(
            new JobID("test", 1),
            conf,
            Collections.nCopies(4, split),
            UserGroupInformation.createRemoteUser("user"),
            null,
            List.of(),
            () -> {});
    return Placer.decide(spec, conf);
  }
}
