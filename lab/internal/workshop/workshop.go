// Package workshop takes an attendee through lessons and drills on a real lab.
package workshop

import (
	"slices"
	"strconv"
	"strings"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/runner"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/userfile"
)

// Workshop is a workshop.yaml, with the texts and files of its lessons.
type Workshop struct {
	Version int           `yaml:"version" spec:"required"`
	Title   string        `yaml:"title" spec:"required"`
	About   userfile.File `yaml:"about"`
	Unaided bool          `yaml:"unaided"`
	Lab     spec.Lab      `yaml:"lab"`
	Lessons []Lesson      `yaml:"lessons" spec:"required"`

	// ID is the shipped name or the folder's name, and the lab's name by default.
	ID string `yaml:"-"`
	// Source is the shipped name or an absolute path: what Load takes from any working directory.
	Source string `yaml:"-"`
	// Reads lists the other files and folders that the workshop reads.
	Reads []string `yaml:"-"`

	introduction string
}

// Help describes each key.
func (Workshop) Help() map[string]string {
	return map[string]string{
		"version": "The file format, which is 1.",
		"title":   "What the workshop teaches, in one line.",
		"about":   "A Markdown file that opens the handout.",
		"unaided": "Failed commands do not name the cause that the catalogue knows.",
		"lab":     "The first lesson's lab, written as in a lab file.",
		"lessons": "The lessons, in order.",
	}
}

// Lesson is one task, and how to set it up, check it and solve it.
type Lesson struct {
	Folder   userfile.File `yaml:"folder" spec:"folder,required"`
	Minutes  int           `yaml:"minutes"`
	Lab      *spec.Lab     `yaml:"lab"`
	Setup    []runner.Step `yaml:"setup"`
	Jobs     []runner.Step `yaml:"jobs"`
	Shows    []runner.Step `yaml:"shows"`
	Checks   []Check       `yaml:"checks" spec:"required"`
	Solution Solution      `yaml:"solution"`

	// Number counts from 1.
	Number int    `yaml:"-"`
	Title  string `yaml:"-"`
	// Text, Hints and Explanation are Markdown.
	Text        string   `yaml:"-"`
	Hints       []string `yaml:"-"`
	Explanation string   `yaml:"-"`

	startFiles, solutionFiles fileSet
}

// Help describes each key.
func (Lesson) Help() map[string]string {
	return map[string]string{
		"folder":   "The folder with lesson.md, start/ and solution/.",
		"minutes":  "How long an attendee needs.",
		"lab":      "The lab from this lesson on.",
		"setup":    "Steps that lead from an empty lab to the lesson's start.",
		"jobs":     "Steps that start the jobs it needs: after setup, and again after lab down.",
		"shows":    "Steps that only lab workshop test runs, to prove what the text says will happen.",
		"checks":   "What the attendee must achieve.",
		"solution": "The steps that solve the lesson, once the files of solution/ are in place.",
	}
}

// Solution is what solving does to the lab.
type Solution struct {
	Lab   *spec.Lab     `yaml:"lab"`
	Steps []runner.Step `yaml:"steps" spec:"short"`
}

// Help describes each key.
func (Solution) Help() map[string]string {
	return map[string]string{
		"lab":   "The settings that the attendee is to give the lab.",
		"steps": "The steps.",
	}
}

// Check is one thing that the attendee must achieve. It has one of Topic, Job and Steps.
type Check struct {
	Goal    string        `yaml:"goal" spec:"required"`
	Missing string        `yaml:"missing"`
	Topic   *TopicCheck   `yaml:"topic"`
	Job     *JobCheck     `yaml:"job"`
	Tables  []string      `yaml:"tables"`
	Steps   []runner.Step `yaml:"steps"`
}

// Help describes each key.
func (Check) Help() map[string]string {
	return map[string]string{
		"goal":    "What is true once it passes, as a sentence.",
		"missing": "What to tell the attendee when it fails.",
		"topic":   "Records that a topic must hold.",
		"job":     "A job that must be running.",
		"tables":  "Files of the work folder whose tables and views the steps use.",
		"steps":   "query, expect and exec steps that must pass.",
	}
}

// TopicCheck passes whatever else the topic holds, so that an attendee may experiment and try twice.
type TopicCheck struct {
	Name   string       `yaml:"name" spec:"required"`
	Has    runner.Lines `yaml:"has" spec:"required"`
	Lacks  runner.Lines `yaml:"lacks"`
	Ignore []string     `yaml:"ignore"`
}

// Help describes each key.
func (TopicCheck) Help() map[string]string {
	return map[string]string{
		"name":   "The topic.",
		"has":    "Records that must be there.",
		"lacks":  "Records that must not.",
		"ignore": "JSON fields to leave out of the comparison.",
	}
}

// JobCheck looks for a running job.
type JobCheck struct {
	Name        string `yaml:"name" spec:"short,required"`
	Checkpoints bool   `yaml:"checkpoints"`
	Recovered   bool   `yaml:"recovered"`
}

// Help describes each key.
func (JobCheck) Help() map[string]string {
	return map[string]string{
		"name":        "Part of the job's name. An INSERT's job is named after its table.",
		"checkpoints": "It must take checkpoints.",
		"recovered":   "It must have failed and come back.",
	}
}

// ID names the lesson in stored progress. It is not a number, so that lessons can be added.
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
func (l *Lesson) Steps() []runner.Step {
	return slices.Concat(l.Setup, l.Jobs, l.Shows, l.Solution.Steps)
}
