package flink

import "context"

// Taskmanagers returns how many taskmanagers have registered and offered their slots.
func (c *Cluster) Taskmanagers(ctx context.Context) (int, error) {
	var overview struct {
		Taskmanagers int `json:"taskmanagers"`
		Slots        int `json:"slots-total"`
	}
	err := c.api.get(ctx, "/overview", &overview)
	return min(overview.Taskmanagers, overview.Slots), err
}
