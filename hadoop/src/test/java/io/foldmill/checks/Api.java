package io.foldmill.checks;

import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** Hadoop's two APIs, each with a set of samples under the same names. */
enum Api {
  MAPREDUCE(
      NewSamples.class,
      MRJobConfig.MAP_CLASS_ATTR,
      MRJobConfig.COMBINE_CLASS_ATTR,
      MRJobConfig.REDUCE_CLASS_ATTR),
  MAPRED(OldSamples.class, "mapred.mapper.class", "mapred.combiner.class", "mapred.reducer.class");

  private final Class<?> samples;
  private final String mapperKey;
  private final String combinerKey;
  private final String reducerKey;

  Api(Class<?> samples, String mapperKey, String combinerKey, String reducerKey) {
    this.samples = samples;
    this.mapperKey = mapperKey;
    this.combinerKey = combinerKey;
    this.reducerKey = reducerKey;
  }

  String sample(String name) {
    return samples.getName() + "$" + name;
  }

  void setMapper(JobConf conf, String name) {
    conf.set(mapperKey, sample(name));
  }

  void setCombiner(JobConf conf, String name) {
    conf.set(combinerKey, sample(name));
  }

  void setReducer(JobConf conf, String name) {
    conf.set(reducerKey, sample(name));
  }
}
