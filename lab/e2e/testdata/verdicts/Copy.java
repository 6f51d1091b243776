package example;

import java.time.Duration;
import java.util.Properties;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.api.windowing.assigners.TumblingProcessingTimeWindows;
import org.apache.flink.util.Collector;

/** Copies one topic to another, in the way that its first argument names. */
public final class Copy {
    public static void main(String[] args) throws Exception {
        String way = args[0];
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        Properties client = new Properties();
        client.setProperty("security.protocol", "SASL_PLAINTEXT");
        client.setProperty("sasl.kerberos.service.name", "kafka");
        client.setProperty("transaction.timeout.ms", "600000");
        KafkaSource<String> source = KafkaSource.<String>builder()
                .setBootstrapServers("kafka1:9092")
                .setProperties(way.equals("no-login") ? new Properties() : client)
                .setTopics(args[1])
                .setStartingOffsets(way.equals("latest") ? OffsetsInitializer.latest() : OffsetsInitializer.earliest())
                .setValueOnlyDeserializer(new SimpleStringSchema())
                .build();
        DataStream<String> lines = env.fromSource(source, WatermarkStrategy.noWatermarks(), "lines");
        if (way.equals("slow")) {
            lines = lines.keyBy(line -> line).map(Copy::slowly);
        } else if (way.equals("window")) {
            lines = lines.keyBy(line -> line).window(windowsOf(3000)).reduce((first, second) -> first);
        } else if (way.equals("timer")) {
            lines = lines.keyBy(line -> line).process(new Later());
        }
        lines.filter(line -> !line.startsWith("skip")).sinkTo(KafkaSink.<String>builder()
                .setKafkaProducerConfig(client)
                .setBootstrapServers("kafka1:9092")
                .setDeliveryGuarantee(way.equals("transactional") ? DeliveryGuarantee.EXACTLY_ONCE : DeliveryGuarantee.NONE)
                .setTransactionalIdPrefix(args[2])
                .setRecordSerializer(KafkaRecordSerializationSchema.builder()
                        .setTopic(args[2])
                        .setValueSerializationSchema(new SimpleStringSchema())
                        .build())
                .build());
        env.execute(way);
    }

    private static String slowly(String line) throws InterruptedException {
        Thread.sleep(1500);
        return line;
    }

    /** Flink 1.17 takes its own Time, and Flink 2 a Duration. */
    private static TumblingProcessingTimeWindows windowsOf(long millis) throws Exception {
        Object size;
        try {
            size = Class.forName("org.apache.flink.streaming.api.windowing.time.Time")
                    .getMethod("milliseconds", long.class).invoke(null, millis);
        } catch (ClassNotFoundException e) {
            size = Duration.ofMillis(millis);
        }
        return (TumblingProcessingTimeWindows) TumblingProcessingTimeWindows.class
                .getMethod("of", size.getClass()).invoke(null, size);
    }

    private static final class Later extends KeyedProcessFunction<String, String, String> {
        @Override
        public void processElement(String line, Context context, Collector<String> out) {
            context.timerService().registerProcessingTimeTimer(context.timerService().currentProcessingTime() + 2500);
        }

        @Override
        public void onTimer(long time, OnTimerContext context, Collector<String> out) {
            out.collect(context.getCurrentKey());
        }
    }
}
