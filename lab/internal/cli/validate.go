package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/repro"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/workshop"
)

func (a *app) validateCommand() *cobra.Command {
	var options spec.Options
	command := &cobra.Command{
		Use:   "validate [FILE|FOLDER|NAME...]",
		Short: "Check lab files and scenarios without Docker",
		Long: `Check lab files, scenarios, error entries and workshops without Docker, and list the other
files that each reads. A folder, by default the current one, stands for all such files below it.`,
		Example: "  lab validate lab.yaml\n  lab validate tests --flink 1.20",
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				args = []string{"."}
			}
			return a.validate(args, options)
		},
	}
	flags := command.Flags()
	flags.StringArrayVar(&options.Allow, "allow", nil, "a further `folder` that scenarios may read")
	flags.StringVar(&options.Preset, "preset", "", "check under this security preset")
	flags.StringVar(&options.Flink, "flink", "", "check with this Flink version")
	flags.StringVar(&options.Kafka, "kafka", "", "check with this Kafka version")
	return command
}

func (a *app) validate(args []string, options spec.Options) error {
	var files []spec.Found
	for _, arg := range args {
		found, err := filesToValidate(arg)
		if err != nil {
			return err
		}
		files = append(files, found...)
	}
	failed := 0
	for _, file := range files {
		reads, err := validateFile(file, options)
		switch {
		case err != nil && len(files) == 1:
			return err
		case err != nil:
			a.fail(err)
			failed++
		default:
			fmt.Fprintf(a.stdout, "ok  %s (%s)\n", file.Path, file.Kind)
			for _, name := range reads {
				fmt.Fprintf(a.stdout, "    reads %s\n", name)
			}
		}
	}
	if failed > 0 {
		return problem.Input("problems in %d of %d files", failed, len(files))
	}
	return nil
}

func filesToValidate(arg string) ([]spec.Found, error) {
	info, err := os.Stat(arg)
	switch {
	case err != nil && slices.ContainsFunc(spec.Presets(), func(preset spec.Listing) bool { return preset.ID == arg }):
		return []spec.Found{{Path: arg, Kind: spec.KindLab}}, nil
	case err != nil && slices.Contains(workshop.ShippedNames(), arg):
		return []spec.Found{{Path: arg, Kind: spec.KindWorkshop}}, nil
	case err != nil:
		return []spec.Found{{Path: arg, Kind: spec.KindScenario}}, nil
	case !info.IsDir():
		return []spec.Found{{Path: arg, Kind: cmp.Or(spec.KindOf(arg), spec.KindLab)}}, nil
	}
	found, err := spec.FindFiles(arg)
	if err == nil && len(found) == 0 {
		err = problem.Input("the folder %s holds no lab file or scenario", arg).Try("`lab init` writes one.")
	}
	return found, err
}

// validateFile loads a file as the command that uses it would, and returns the other files that it reads.
func validateFile(file spec.Found, options spec.Options) (reads []string, err error) {
	switch file.Kind {
	case spec.KindScenario:
		scenario, err := spec.LoadScenario(file.Path, options)
		if err != nil {
			return nil, err
		}
		return scenario.Reads, nil
	case spec.KindWorkshop:
		loaded, err := workshop.Load(file.Path)
		if err != nil {
			return nil, err
		}
		return loaded.Reads, nil
	case spec.KindRepro:
		return nil, repro.Validate(file.Path, options.Allow)
	default:
		_, _, err = spec.LoadLab(file.Path, options.Overrides)
		return nil, err
	}
}
