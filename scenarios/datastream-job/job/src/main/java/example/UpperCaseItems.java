package example;

import java.util.Locale;
import java.util.Properties;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Copies a topic to another in upper case. The Kerberos login comes from outside the code. */
public final class UpperCaseItems {
    public static void main(String[] args) throws Exception {
        if (args.length != 3) {
            throw new IllegalArgumentException("Expected the arguments BOOTSTRAP_SERVERS FROM_TOPIC TO_TOPIC");
        }
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        env.enableCheckpointing(1000); // at-least-once holds only with checkpoints
        env.fromSource(source(args[0], args[1]), WatermarkStrategy.noWatermarks(), args[1])
                .map(line -> line.toUpperCase(Locale.ROOT))
                .sinkTo(sink(args[0], args[2]));
        env.execute("upper-case-items");
    }

    private static KafkaSource<String> source(String servers, String topic) {
        return KafkaSource.<String>builder()
                .setBootstrapServers(servers)
                .setProperties(kerberos())
                .setTopics(topic)
                .setStartingOffsets(OffsetsInitializer.earliest())
                .setValueOnlyDeserializer(new SimpleStringSchema())
                .build();
    }

    private static KafkaSink<String> sink(String servers, String topic) {
        return KafkaSink.<String>builder()
                .setKafkaProducerConfig(kerberos())
                .setBootstrapServers(servers)
                .setDeliveryGuarantee(DeliveryGuarantee.AT_LEAST_ONCE)
                .setRecordSerializer(KafkaRecordSerializationSchema.builder()
                        .setTopic(topic)
                        .setValueSerializationSchema(new SimpleStringSchema())
                        .build())
                .build();
    }

    private static Properties kerberos() {
        Properties properties = new Properties();
        properties.setProperty("security.protocol", "SASL_PLAINTEXT");
        properties.setProperty("sasl.mechanism", "GSSAPI");
        properties.setProperty("sasl.kerberos.service.name", "kafka");
        return properties;
    }
}
