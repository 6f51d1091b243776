package kafka

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol/listoffsets"
	"github.com/segmentio/kafka-go/protocol/metadata"
)

// The special timestamps that ask for the first and the next offset of a partition.
const (
	earliest = -2
	latest   = -1
)

// Brokers logs in and returns how many brokers are alive. It tries once, and never answers from a cache.
func (c *Client) Brokers(ctx context.Context) (int, error) {
	meta, err := c.describe(ctx, []string{})
	return len(meta.addresses), err
}

// cluster is one broker's metadata at one moment. Its methods send requests to the brokers that it names.
type cluster struct {
	pool       *pool
	addresses  map[int32]string
	controller int32
	topics     map[string]metadata.ResponseTopic
}

// describe asks the first broker that answers about some topics, or about all if topics is nil.
// It never creates a topic.
func (c *Client) describe(ctx context.Context, topics []string) (cluster, error) {
	var err error
	request := &metadata.Request{TopicNames: topics}
	first := int(c.lastBootstrap.Load())
	for i := range c.config.Bootstrap {
		index := (first + i) % len(c.config.Bootstrap)
		var response *metadata.Response
		response, err = call[*metadata.Response](ctx, c.pool, c.config.Bootstrap[index], request)
		if err == nil {
			c.lastBootstrap.Store(int32(index))
			return newCluster(c.pool, response), nil
		}
		if errors.Is(err, ErrLoginRefused) || ctx.Err() != nil {
			break
		}
	}
	return cluster{}, err
}

// describeReady is describe, but fails while the broker that answers has not yet joined its cluster.
func (c *Client) describeReady(ctx context.Context, topics []string) (cluster, error) {
	meta, err := c.describe(ctx, topics)
	if err == nil && len(meta.addresses) == 0 {
		err = errors.New("the broker is still starting")
	}
	return meta, err
}

func newCluster(pool *pool, response *metadata.Response) cluster {
	meta := cluster{
		pool:       pool,
		addresses:  map[int32]string{},
		controller: response.ControllerID,
		topics:     map[string]metadata.ResponseTopic{},
	}
	for _, broker := range response.Brokers {
		meta.addresses[broker.NodeID] = net.JoinHostPort(broker.Host, strconv.Itoa(int(broker.Port)))
	}
	for _, topic := range response.Topics {
		if kafkago.Error(topic.ErrorCode) != kafkago.UnknownTopicOrPartition {
			meta.topics[topic.Name] = topic
		}
	}
	return meta
}

func (meta cluster) has(topic string) bool {
	_, found := meta.topics[topic]
	return found
}

// controllerAddress returns where to send changes to the cluster.
func (meta cluster) controllerAddress() (string, error) {
	address, found := meta.addresses[meta.controller]
	if !found {
		return "", errors.New("the cluster has no controller")
	}
	return address, nil
}

// leaders returns the address of each partition's leader, by partition.
func (meta cluster) leaders(name string) ([]string, error) {
	topic := meta.topics[name]
	if err := brokerError(topic.ErrorCode, ""); err != nil {
		return nil, fmt.Errorf("topic %s: %w", name, err)
	}
	if len(topic.Partitions) == 0 {
		return nil, fmt.Errorf("the broker does not know topic %s", name)
	}
	leaders := make([]string, len(topic.Partitions))
	for _, partition := range topic.Partitions {
		address, found := meta.addresses[partition.LeaderID]
		if !found || int(partition.PartitionIndex) >= len(leaders) {
			return nil, fmt.Errorf("partition %d of %s has no leader", partition.PartitionIndex, name)
		}
		leaders[partition.PartitionIndex] = address
	}
	return leaders, nil
}

func (c *Client) leaders(ctx context.Context, topic string) ([]string, error) {
	meta, err := c.describe(ctx, []string{topic})
	if err != nil {
		return nil, err
	}
	return meta.leaders(topic)
}

// offsets asks the leaders, each once, for the earliest or the latest offset of every partition.
func (meta cluster) offsets(
	ctx context.Context, topic string, end int64, isolation kafkago.IsolationLevel,
) ([]int64, error) {
	leaders, err := meta.leaders(topic)
	if err != nil {
		return nil, err
	}
	offsets := make([]int64, len(leaders))
	for _, broker := range slices.Compact(slices.Sorted(slices.Values(leaders))) {
		wanted := listoffsets.RequestTopic{Topic: topic}
		for partition, leader := range leaders {
			if leader == broker {
				wanted.Partitions = append(wanted.Partitions,
					listoffsets.RequestPartition{Partition: int32(partition), CurrentLeaderEpoch: -1, Timestamp: end})
			}
		}
		request := &listoffsets.Request{
			ReplicaID: -1, IsolationLevel: int8(isolation), Topics: []listoffsets.RequestTopic{wanted},
		}
		response, err := call[*listoffsets.Response](ctx, meta.pool, broker, request)
		if err != nil {
			return nil, err
		}
		if len(response.Topics) != 1 || len(response.Topics[0].Partitions) != len(wanted.Partitions) {
			return nil, errMalformed
		}
		for _, answer := range response.Topics[0].Partitions {
			if err := brokerError(answer.ErrorCode, ""); err != nil {
				return nil, fmt.Errorf("partition %d of %s: %w", answer.Partition, topic, err)
			}
			if answer.Partition < 0 || int(answer.Partition) >= len(offsets) {
				return nil, errMalformed
			}
			offsets[answer.Partition] = answer.Offset
		}
	}
	return offsets, nil
}
