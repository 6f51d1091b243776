package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"flinklab/lab/internal/labfile"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/repro"
	"flinklab/lab/internal/runner"
	"flinklab/lab/internal/workshop"
)

func newValidateCommand(env *environment) *cobra.Command {
	var options runner.LoadOptions
	command := &cobra.Command{
		Use:   "validate [FILE|FOLDER|NAME...]",
		Short: "Check lab files and scenarios without Docker",
		Long: `Check lab files, scenarios, error entries and workshops without Docker, and list the other
files that each reads. A folder, by default the current one, stands for all such files below it.`,
		Example: examples("lab validate lab.yaml", "lab validate tests --flink 1.20"),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				args = []string{"."}
			}
			return validateAll(env, args, options)
		},
	}
	flags := command.Flags()
	flags.StringArrayVar(&options.Allow, "allow", nil, "a further `folder` that scenarios may read")
	flags.StringVar(&options.Preset, "preset", "", "check under this security preset")
	flags.StringVar(&options.Flink, "flink", "", "check with this Flink version")
	flags.StringVar(&options.Kafka, "kafka", "", "check with this Kafka version")
	return command
}

func validateAll(env *environment, args []string, options runner.LoadOptions) error {
	var files []labfile.Found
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
			showFailure(env, err)
			failed++
		default:
			fmt.Fprintf(env.stdout, "ok  %s (%s)\n", file.Path, file.Kind)
			for _, name := range reads {
				fmt.Fprintf(env.stdout, "    reads %s\n", name)
			}
		}
	}
	if failed > 0 {
		return problem.Input("problems in %d of %d files", failed, len(files))
	}
	return nil
}

func filesToValidate(arg string) ([]labfile.Found, error) {
	info, err := os.Stat(arg)
	isNamed := func(preset labfile.Listing) bool { return preset.ID == arg }
	switch {
	case err != nil && slices.ContainsFunc(labfile.Presets(), isNamed):
		return []labfile.Found{{Path: arg, Kind: labfile.KindLab}}, nil
	case err != nil && slices.Contains(workshop.ShippedNames(), arg):
		return []labfile.Found{{Path: arg, Kind: labfile.KindWorkshop}}, nil
	case err != nil:
		return []labfile.Found{{Path: arg, Kind: labfile.KindScenario}}, nil
	case !info.IsDir():
		return []labfile.Found{{Path: arg, Kind: cmp.Or(labfile.KindOf(arg), labfile.KindLab)}}, nil
	}
	found, err := labfile.FindFiles(arg)
	if err == nil && len(found) == 0 {
		err = problem.Input("the folder %s holds no lab file or scenario", arg).Try("`lab init` writes one.")
	}
	return found, err
}

// validateFile loads a file as the command that uses it would, and returns the other files that it reads.
func validateFile(file labfile.Found, options runner.LoadOptions) (reads []string, err error) {
	switch file.Kind {
	case labfile.KindScenario:
		scenario, err := runner.LoadScenario(file.Path, options)
		if err != nil {
			return nil, err
		}
		return scenario.Reads, nil
	case labfile.KindWorkshop:
		loaded, err := workshop.Load(file.Path)
		if err != nil {
			return nil, err
		}
		return loaded.Reads, nil
	case labfile.KindRepro:
		return nil, repro.Validate(file.Path, options.Allow)
	default:
		_, _, err = labfile.Load(file.Path, options.Overrides)
		return nil, err
	}
}
