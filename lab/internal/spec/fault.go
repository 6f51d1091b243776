package spec

// Fault breaks or mends one service. Exactly one action is set.
type Fault struct {
	Kill      string `yaml:"kill,omitempty" doc:"Kills this service without warning."`
	Start     string `yaml:"start,omitempty" doc:"Starts this service after a kill."`
	Restart   string `yaml:"restart,omitempty" doc:"Stops this service and starts it again."`
	Pause     string `yaml:"pause,omitempty" doc:"Freezes this service."`
	Resume    string `yaml:"resume,omitempty" doc:"Lets this service go on after a pause."`
	Cut       string `yaml:"cut,omitempty" doc:"Takes this service off the network."`
	Reconnect string `yaml:"reconnect,omitempty" doc:"Puts this service back on the network."`
	RotateKey string `yaml:"rotateKey,omitempty" doc:"Gives this principal a new key at the KDC."`
	// UpdateKeytab goes with RotateKey.
	UpdateKeytab bool `yaml:"updateKeytab,omitempty" doc:"With rotateKey: also write the new key to the keytabs."`
}
