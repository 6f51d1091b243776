package report

import (
	"fmt"
	"html/template"
	"slices"
	"strings"

	"flinklab/lab/internal/runner"
)

// The picture's measures, in pixels. What never moves is in picture.svg.
const (
	cellWidth   = 132
	cellHeight  = 30
	cellGap     = 8
	cellsAcross = 2
	headerRoom  = 42
	leastHeight = 150
	mostTopics  = 6
	mostLetters = 17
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
	// Height is that of the two clusters' frames.
	Height int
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
	p.KDC = len(serviceCells(lab, "kdc")) > 0
	p.Flink, flinkEnd = grid(serviceCells(lab, "flink"), headerRoom)
	p.Kafka, kafkaEnd = grid(serviceCells(lab, "kafka", "zookeeper"), headerRoom)
	topics, topicsEnd := grid(topicCells(lab.Topics), kafkaEnd)
	p.Kafka = append(p.Kafka, topics...)
	p.Height = max(flinkEnd+cellGap, topicsEnd+cellGap, leastHeight)
	return p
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

// grid places cells in rows from top down, and tells where the next row would start.
func grid(cells []cell, top int) (placed []cell, end int) {
	end = top
	for i := range cells {
		cells[i].X = 14 + i%cellsAcross*(cellWidth+cellGap)
		cells[i].Y = top + i/cellsAcross*(cellHeight+cellGap)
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
