package render

import (
	"context"
	"strconv"

	"github.com/compose-spec/compose-go/v2/cli"
	"github.com/compose-spec/compose-go/v2/loader"
	"github.com/compose-spec/compose-go/v2/types"

	"flinklab/lab/internal/model"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/workdir"
)

// Validate loads the folder's compose file as Docker Compose will. It returns the names
// of its services, among them any that the user has added by hand.
func Validate(ctx context.Context, dir workdir.Dir) (services []string, err error) {
	file := dir.Path(model.ComposeFile)
	var project *types.Project
	options, err := cli.NewProjectOptions([]string{file}, cli.WithEnvFiles(dir.Path(".env")), cli.WithDotEnv)
	if err == nil {
		project, err = options.LoadProject(ctx)
	}
	if err != nil {
		return nil, problem.Input("%s is not a valid compose file: %w", file, err).
			Try("Fix it, or delete it to have `lab up` write it again.")
	}
	return project.ServiceNames(), nil
}

// Check has Compose's own loader check the compose file that a lab would get, before anything is fetched or written.
func Check(lab model.Lab) error {
	const standIn = "unknown"
	lab.Dir, lab.Sources.Images = standIn, map[string]string{}
	for _, service := range lab.Services {
		lab.Sources.Images[service.Name] = standIn
	}
	environment := types.Mapping{"LAB_USER": standIn, "LAB_PROXY_IMAGE": standIn}
	for _, port := range lab.Services.Published() {
		environment[portVariable(port.Key)] = strconv.Itoa(port.Forwarded)
	}
	f := &model.Folder{}
	file := types.ConfigFile{Filename: model.ComposeFile, Content: compose(f, &lab)}
	if f.Err != nil {
		return f.Err
	}
	details := types.ConfigDetails{ConfigFiles: []types.ConfigFile{file}, Environment: environment}
	_, err := loader.LoadWithContext(context.Background(), details, func(options *loader.Options) {
		options.SkipResolveEnvironment = true
	})
	return err
}
