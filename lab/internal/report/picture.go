package report

import (
	"fmt"
	"html/template"
	"slices"
	"strings"

	"flinklab/lab/internal/model"
	"flinklab/lab/internal/runner"
)

// The picture's measures, in pixels. What never moves is in picture.svg.
const (
	cellWidth   = 132
	cellHeight  = 30
	cellGap     = 8
	headerRoom  = 42
	leastHeight = 150
	mostTopics  = 6
	mostLetters = 17
	frameGap    = 24
)

// cell is the box of a service or a topic, placed within its cluster's frame.
type cell struct {
	Label, Kind string
	X, Y        int
}

type picture struct {
	Lab          runner.Lab
	Flink, Kafka []cell
	KDC          bool
	// Servers are the further services of the lab file.
	Servers []cell
	// Height is that of the two clusters' frames, and ServersHeight that of the frame below them.
	Height, ServersHeight int
	// Total is the height of all frames together.
	Total int
}

// Picture draws a lab's services and topics, as an SVG element that also stands alone as a file.
func Picture(lab runner.Lab) (template.HTML, error) {
	drawing, err := template.New("picture.svg").
		Funcs(template.FuncMap{"add": func(a, b int) int { return a + b }, "fit": fit}).
		ParseFS(files, "picture.svg")
	if err != nil {
		return "", err
	}
	var svg strings.Builder
	err = drawing.Execute(&svg, arrange(lab))
	return template.HTML(svg.String()), err
}

func arrange(lab runner.Lab) picture {
	p := picture{Lab: lab}
	flinkEnd, kafkaEnd := 0, 0
	p.KDC = len(serviceCells(lab, model.KindKDC)) > 0
	p.Flink, flinkEnd = clusterGrid.place(serviceCells(lab, model.KindFlink), headerRoom)
	p.Kafka, kafkaEnd = clusterGrid.place(serviceCells(lab, model.KindKafka, model.KindZooKeeper), headerRoom)
	topics, topicsEnd := clusterGrid.place(topicCells(lab.Topics), kafkaEnd)
	p.Kafka = append(p.Kafka, topics...)
	p.Height = max(flinkEnd+cellGap, topicsEnd+cellGap, leastHeight)
	p.Total = p.Height
	if servers, end := serversGrid.place(serverCells(lab), headerRoom); len(servers) > 0 {
		p.Servers, p.ServersHeight = servers, end+cellGap
		p.Total += frameGap + p.ServersHeight
	}
	return p
}

// serverCells returns the services that have no place of their own in the picture.
func serverCells(lab runner.Lab) []cell {
	placed := []string{model.KindFlink, model.KindKafka, model.KindZooKeeper, model.KindKDC}
	var cells []cell
	for _, service := range lab.Services {
		if !slices.Contains(placed, service.Kind) {
			cells = append(cells, cell{Label: service.Name, Kind: "service"})
		}
	}
	return cells
}

func serviceCells(lab runner.Lab, kinds ...string) []cell {
	var cells []cell
	for _, service := range lab.Services {
		if slices.Contains(kinds, service.Kind) {
			cells = append(cells, cell{Label: service.Name, Kind: "service"})
		}
	}
	return cells
}

func topicCells(topics []string) []cell {
	var cells []cell
	for i, topic := range topics {
		if i == mostTopics-1 && len(topics) > mostTopics {
			return append(cells, cell{Label: fmt.Sprintf("%d more topics", len(topics)-i), Kind: "topic"})
		}
		cells = append(cells, cell{Label: topic, Kind: "topic"})
	}
	return cells
}

// grid is how the cells of a frame are laid out.
type grid struct{ across, indent int }

var (
	clusterGrid = grid{across: 2, indent: 14}
	// The frame of the further services is as wide as both clusters, and stands below them.
	serversGrid = grid{across: 5, indent: 52}
)

// place puts cells in rows from top down, and tells where the next row would start.
func (g grid) place(cells []cell, top int) (placed []cell, end int) {
	end = top
	for i := range cells {
		cells[i].X = g.indent + i%g.across*(cellWidth+cellGap)
		cells[i].Y = top + i/g.across*(cellHeight+cellGap)
		end = cells[i].Y + cellHeight + cellGap
	}
	return cells, end
}

// fit shortens a label to the width of a cell.
func fit(label string) string {
	if letters := []rune(label); len(letters) > mostLetters {
		return string(letters[:mostLetters-1]) + "…"
	}
	return label
}
