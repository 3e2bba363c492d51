package io.troupe.spark;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import scala.Function1;
import scala.Tuple2;
import scala.collection.Iterator;

/**
 * All use of Spark's Scala types, and only of those that 2.12 and 2.13 share. In the jar every other class means the
 * relocated Scala, so this one must stay a single class file that names no relocated library.
 *
 * <p>An instance is the identity on a partition.
 */
final class ScalaBridge<T> implements Function1<Iterator<T>, Iterator<T>>, Serializable {
    private static final long serialVersionUID = 1L;

    private ScalaBridge() {}

    /** Whatever follows the result with no shuffle is in the same barrier stage. */
    static <T> JavaRDD<T> inBarrierStage(JavaRDD<T> rdd) {
        return rdd.wrapRDD(rdd.rdd().barrier().mapPartitions(new ScalaBridge<T>(), true, rdd.classTag()));
    }

    /** The keys come without the prefix. */
    static Map<String, String> settingsUnder(String prefix, SparkConf conf) {
        Map<String, String> settings = new HashMap<>();
        for (Tuple2<String, String> setting : conf.getAllWithPrefix(prefix)) {
            settings.put(setting._1(), setting._2());
        }
        return settings;
    }

    @Override
    public Iterator<T> apply(Iterator<T> rows) {
        return rows;
    }
}
