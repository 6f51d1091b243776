// Package workshop takes an attendee through lessons and drills on a real lab.
package workshop

import (
	"slices"
	"strconv"
	"strings"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/spec"
)

// Workshop is a workshop.yaml, with the texts and files of its lessons.
type Workshop struct {
	Version int       `yaml:"version" spec:"required" doc:"The file format, which is 1."`
	Title   string    `yaml:"title" spec:"required" doc:"What the workshop teaches, in one line."`
	About   spec.File `yaml:"about" doc:"A Markdown file that opens the handout."`
	Unaided bool      `yaml:"unaided" doc:"Failed commands do not name the cause that the catalogue knows."`
	Lab     spec.Lab  `yaml:"lab" doc:"The first lesson's lab, written as in a lab file."`
	Lessons []Lesson  `yaml:"lessons" spec:"required" doc:"The lessons, in order."`

	// ID is the shipped name or the folder's name, and the lab's name by default.
	ID string `yaml:"-"`
	// Source is the shipped name or an absolute path: what Load takes from any working directory.
	Source string `yaml:"-"`
	// Reads lists the other files and folders that the workshop reads.
	Reads []string `yaml:"-"`

	introduction string
}

// Lesson is one task, and how to set it up, check it and solve it.
type Lesson struct {
	Folder   spec.File   `yaml:"folder" spec:"folder,required" doc:"The folder with lesson.md, start/ and solution/."`
	Minutes  int         `yaml:"minutes" doc:"How long an attendee needs."`
	Lab      *spec.Lab   `yaml:"lab" doc:"The lab from this lesson on."`
	Setup    []spec.Step `yaml:"setup" doc:"Steps that lead from an empty lab to the lesson's start."`
	Jobs     []spec.Step `yaml:"jobs" doc:"Steps that start the jobs it needs: after setup, and again after lab down."`
	Shows    []spec.Step `yaml:"shows" doc:"Steps that only lab workshop test runs, to prove what the text says will happen."`
	Checks   []Check     `yaml:"checks" spec:"required" doc:"What the attendee must achieve."`
	Solution Solution    `yaml:"solution" doc:"The steps that solve the lesson, once the files of solution/ are in place."`

	// Number counts from 1.
	Number int    `yaml:"-"`
	Title  string `yaml:"-"`
	// Text, Hints and Explanation are Markdown.
	Text        string   `yaml:"-"`
	Hints       []string `yaml:"-"`
	Explanation string   `yaml:"-"`

	starters, answers fileSet
}

// Solution is what solving does to the lab.
type Solution struct {
	Lab   *spec.Lab   `yaml:"lab" doc:"The settings that the attendee is to give the lab."`
	Steps []spec.Step `yaml:"steps" spec:"short" doc:"The steps."`
}

// Check is one thing that the attendee must achieve. It has one of Topic, Job and Steps.
type Check struct {
	Goal    string      `yaml:"goal" spec:"required" doc:"What is true once it passes, as a sentence."`
	Missing string      `yaml:"missing" doc:"What to tell the attendee when it fails."`
	Topic   *TopicCheck `yaml:"topic" doc:"Records that a topic must hold."`
	Job     *JobCheck   `yaml:"job" doc:"A job that must be running."`
	Tables  []string    `yaml:"tables" doc:"Files of the work folder whose tables and views the steps use."`
	Steps   []spec.Step `yaml:"steps" doc:"query, expect and exec steps that must pass."`
}

// TopicCheck passes whatever else the topic holds, so that an attendee may experiment and try twice.
type TopicCheck struct {
	Name   string     `yaml:"name" spec:"required" doc:"The topic."`
	Has    spec.Lines `yaml:"has" spec:"required" doc:"Records that must be there."`
	Lacks  spec.Lines `yaml:"lacks" doc:"Records that must not."`
	Ignore []string   `yaml:"ignore" doc:"JSON fields to leave out of the comparison."`
}

// JobCheck looks for a running job.
type JobCheck struct {
	Name        string `yaml:"name" spec:"short,required" doc:"Part of the job's name. An INSERT's job is named after its table."`
	Checkpoints bool   `yaml:"checkpoints" doc:"It must take checkpoints."`
	Recovered   bool   `yaml:"recovered" doc:"It must have failed and come back."`
}

// ID names the lesson in stored progress, which so survives a lesson being added.
func (l *Lesson) ID() string { return l.Folder.Name }

// Minutes is how long all the lessons take.
func (w *Workshop) Minutes() (total int) {
	for _, lesson := range w.Lessons {
		total += lesson.Minutes
	}
	return total
}

// Find returns a lesson by its number or its folder's name.
func (w *Workshop) Find(name string) (*Lesson, error) {
	var ids []string
	for i, lesson := range w.Lessons {
		if strings.EqualFold(name, lesson.ID()) {
			return &w.Lessons[i], nil
		}
		ids = append(ids, lesson.ID())
	}
	number, err := strconv.Atoi(name)
	switch {
	case err != nil:
		return nil, problem.Unknown("lesson", name, ids)
	case number < 1 || number > len(ids):
		return nil, problem.Input("%s has no lesson %d", w.ID, number).Try("Choose one from 1 to %d.", len(ids))
	}
	return &w.Lessons[number-1], nil
}

// Labs returns the settings that the workshop's lab goes through, for fetching ahead.
func (w *Workshop) Labs() []spec.Lab {
	var labs []spec.Lab
	var last *spec.Lab // a lesson with no lab of its own shares the one before
	for _, lesson := range w.Lessons {
		for _, lab := range []*spec.Lab{lesson.Lab, lesson.Solution.Lab} {
			if lab != nil && lab != last {
				labs, last = append(labs, *lab), lab
			}
		}
	}
	return labs
}

// Steps returns the steps of the lesson that can change the lab or need something fetched.
func (l *Lesson) Steps() []spec.Step {
	return slices.Concat(l.Setup, l.Jobs, l.Shows, l.Solution.Steps)
}
