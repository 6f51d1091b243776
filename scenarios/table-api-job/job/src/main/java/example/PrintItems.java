package example;

import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;

/** Prints the CSV records that a topic holds now. The Kerberos login comes from outside the code. */
public final class PrintItems {
    public static void main(String[] args) {
        if (args.length != 2) {
            throw new IllegalArgumentException("Expected the arguments BOOTSTRAP_SERVERS TOPIC");
        }
        TableEnvironment tables = TableEnvironment.create(EnvironmentSettings.inStreamingMode());
        tables.executeSql(String.join("\n",
                "CREATE TABLE items (",
                "  name STRING,",
                "  item_id BIGINT,",
                "  ts TIMESTAMP(3) METADATA FROM 'timestamp'",
                ") WITH (",
                "  'connector' = 'kafka',",
                "  'topic' = " + quoted(args[1]) + ",",
                "  'scan.startup.mode' = 'earliest-offset',",
                "  'scan.bounded.mode' = 'latest-offset',", // without this, the query never ends
                "  'format' = 'csv',",
                "  'properties.bootstrap.servers' = " + quoted(args[0]) + ",",
                "  'properties.security.protocol' = 'SASL_PLAINTEXT',",
                "  'properties.sasl.mechanism' = 'GSSAPI',",
                "  'properties.sasl.kerberos.service.name' = 'kafka'",
                ")"));
        tables.executeSql("SELECT name, item_id, ts FROM items").print();
    }

    private static String quoted(String text) {
        return "'" + text.replace("'", "''") + "'";
    }
}
